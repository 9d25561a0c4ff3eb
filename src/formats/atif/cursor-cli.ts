import { type Fields, fieldsOf, isFields, parseJson } from '../../common/json.ts';
import type { Call, Outcome } from '../../model/event.ts';
import { wordOf } from '../loose.ts';
import { type Recorder, shared } from '../recorder.ts';
import { resultText } from '../role-messages.ts';
import { mcpName } from '../tools.ts';

// Harbor keeps the calls of Cursor's CLI as its stream has them: `shellToolCall`, with a result under the name of its ending.

const SUFFIX = 'ToolCall';

export const isCursorTool = (tool: unknown): tool is string => typeof tool === 'string' && tool.endsWith(SUFFIX);

export function recordCursorCall(recorder: Recorder, id: unknown, tool: string, given: Fields, model?: string): Call {
  const mcpTool = tool === 'mcpToolCall' ? mcpName(given.providerIdentifier, given.toolName) : undefined;
  const input = { cwd: given.workingDirectory, code: given.streamContent, content: given.fileText, ...given };
  const call = recorder.call(id, mcpTool ?? tool.slice(0, -SUFFIX.length), mcpTool ? given.args : input, model);
  call.tool = shared(mcpTool ?? tool);
  return call;
}

function outcomeOf(ending: string): Outcome | undefined {
  if (ending === 'success') return 'ok';
  if (ending === 'timeout') return ending;
  // The CLI runs with nobody to ask, so what it rejects is its settings' doing.
  if (ending === 'rejected' || /permissionDenied$/i.test(ending)) return 'denied';
  return /^failure$|error$|notFound$/i.test(ending) ? 'error' : undefined;
}

/** False where the text is no such result. */
export function recordCursorResult(recorder: Recorder, agent: Fields, call: Call, text: string): boolean {
  if (!isCursorTool(call.tool) && !(call.verb === 'mcp' && agent.name === 'cursor-cli')) return false;
  for (const [ending, result] of Object.entries(fieldsOf(parseJson(text)))) {
    const outcome = outcomeOf(ending);
    if (!outcome || !isFields(result)) continue;
    const printed = [result.stdout, result.stderr].map(wordOf).filter(Boolean).join('\n');
    recorder.result(call, outcome, printed || resultText(result) || wordOf(result.errorMessage), result.exitCode);
    return true;
  }
  return false;
}
