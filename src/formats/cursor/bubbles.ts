import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Outcome } from '../../model/event.ts';
import { wordOf } from '../loose.ts';
import { diffLines } from '../patch.ts';
import { argumentsOf, type Recorder } from '../recorder.ts';
import { momentOf, outcomeOfStatus, resultText } from '../role-messages.ts';
import { mcpName } from '../tools.ts';
import { outcomeOfText, typedText } from '../wording.ts';

const [USER, ASSISTANT] = [1, 2];
/** The `capabilityType` of the bubble that stands where the conversation was summarized. */
const SUMMARY = 22;

/** The arguments of an edit may lack its text, which is then in the diff that was shown, or in that of the result. */
function addedBy(shown: unknown, applied: unknown): string {
  if (shown)
    return listOf(fieldsOf(shown).lines)
      .map(fieldsOf)
      .flatMap(({ type, content }) => (type === 'added' ? (stringOf(content) ?? []) : []))
      .join('\n');
  const chunks = listOf(fieldsOf(applied).chunks).map((chunk) => wordOf(fieldsOf(chunk).diffString));
  return diffLines(chunks.join('\n').replace(/^\+ /gm, '+'), '+');
}

function statedOutcome(tool: Fields, result: Fields): Outcome | undefined {
  const { status, userDecision } = fieldsOf(tool.additionalData);
  if ([tool.userDecision, userDecision, status].includes('rejected') || result.rejected === true) return 'declined';
  const stated = outcomeOfStatus(tool.status);
  return stated === 'ok' && status === 'error' ? status : stated;
}

/** Writes down a conversation that is in the form of Cursor's store, where each message is a bubble. */
export class Bubbles {
  private readonly recorder: Recorder;
  /** Only some bubbles name it. */
  private model: string | undefined;

  constructor(recorder: Recorder, model?: string) {
    this.recorder = recorder;
    this.pick(model);
  }

  /** False for a bubble of no known type. */
  add(bubble: Fields, line: number): boolean {
    const { recorder } = this;
    const { type, text, rawText, tokenCount, thinking, toolFormerData } = bubble;
    const ts = momentOf(bubble.createdAt ?? fieldsOf(bubble.timingInfo).clientRpcSendTime);
    this.pick(stringOf(fieldsOf(bubble.modelInfo).modelName ?? bubble.modelType));
    recorder.at(line, ts, bubble.bubbleId ?? bubble.id);
    if (type === USER || type === 'user') {
      if (!bubble.isSimulatedMsg) recorder.prompt(typedText(stringOf(text || rawText) ?? ''));
    } else if (type === ASSISTANT || type === 'ai') {
      const { inputTokens: input, outputTokens: output } = fieldsOf(tokenCount);
      if (input || output || thinking || text)
        recorder.usage(this.model, { input, output, thinking: thinking ? 1 : 0 });
      recorder.reply(stringOf(text || rawText) ?? '');
      if (fieldsOf(toolFormerData).name) this.addTool(fieldsOf(toolFormerData));
      if (bubble.capabilityType === SUMMARY) recorder.compaction();
      if (bubble.errorDetails) recorder.apiError(fieldsOf(bubble.errorDetails).message);
    } else return false;
    return true;
  }

  addTool(tool: Fields): void {
    const { precomputedDiff } = fieldsOf(tool.additionalData);
    const input = { ...argumentsOf(tool.params), ...argumentsOf(tool.rawArgs) };
    const result = argumentsOf(tool.result);
    if (precomputedDiff || result.diff) input.streamingContent ??= addedBy(precomputedDiff, result.diff);
    const { serverName, name } = fieldsOf(listOf(input.tools)[0]);
    const id = stringOf(tool.toolCallId)?.split('\n', 1)[0];
    const call = this.recorder.call(id, mcpName(serverName, name) ?? tool.name, input, this.model);
    const error = argumentsOf(tool.error);
    const text =
      stringOf(error.modelVisibleErrorMessage ?? error.clientVisibleErrorMessage ?? error.input ?? result.input) ??
      (resultText(result) || (stringOf(tool.result) ?? ''));
    const stated = statedOutcome(tool, result);
    const outcome = stated === 'error' ? outcomeOfText(text, stated) : stated;
    if (outcome) this.recorder.result(call, outcome, text, result.exitCodeV2 ?? result.exitCode);
  }

  private pick(model: string | undefined): void {
    if (model) this.model = model === 'default' ? undefined : model;
  }
}
