import { countOf, type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { pathOfUri } from '../../common/uri.ts';
import type { Input, Reader } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { documentsOrLog, fieldsBeside } from '../json-document.ts';
import { numberOf, wordOf } from '../loose.ts';
import { recordTree } from '../message-tree.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder, uncached } from '../recorder.ts';
import { momentOf } from '../role-messages.ts';
import { textOf } from '../tools.ts';
import { isSaidForThem } from '../wording.ts';
import { pathOf, ResponseTools } from './chat-tools.ts';
import { ChatState, type Request } from './mutations.ts';

const CANCELLED = 2;
/** The marks of a click on a button, of a request that the editor sent, and of one that another chat's agent sent. */
const NOT_TYPED = [
  'confirmation',
  'isSystemInitiated',
  'hiddenFromTranscript',
  'requestHiddenFromTranscript',
  'origin',
];

/** The words of a response item. A file's name in a sentence is an item of its own. */
function wordsOf({ kind, value, content, inlineReference, name }: Fields): string {
  if (kind === undefined || kind === 'markdownContent' || kind === 'markdownVuln')
    return stringOf(value ?? fieldsOf(content).value) ?? '';
  if (kind !== 'inlineReference') return '';
  const target = fieldsOf(inlineReference);
  return `\`${stringOf(name ?? target.name) ?? pathOf(target.uri ?? target)?.replace(/.*\//, '') ?? ''}\``;
}

/** `auto` names no model. The one that was picked for it is among the response's items. */
function modelOf(request: Fields, metadata: Fields, response: Fields[]): string | undefined {
  const named = stringOf(metadata.resolvedModel ?? request.modelId)?.replace(/^copilot\//, '');
  if (named !== undefined && named !== 'auto') return named;
  return stringOf(fieldsOf(response.find(({ kind }) => kind === 'autoModeResolution')?.resolved).id);
}

/** What the person wrote into a form of questions. */
function writtenIn({ data, autoReply }: Fields): string {
  const answers = autoReply ? [] : Object.values(fieldsOf(data));
  return answers.flatMap((answer) => stringOf(fieldsOf(answer).freeformValue) ?? []).join('\n');
}

function addPlanReview(recorder: Recorder, { feedback, rejected }: Fields): void {
  recorder.prompt(stringOf(feedback) ?? '', rejected ? 'decline' : 'answer');
}

/** Only `modelTotals` covers every round of a request. The other counts of input are of its last round. */
function addUsage(recorder: Recorder, request: Fields, model: string | undefined, thinking: number): void {
  const totals = listOf(request.modelTotals).map(fieldsOf);
  for (const [index, { model: own, inputTokens, cachedTokens, outputTokens }] of totals.entries())
    recorder.usage(stringOf(own) ?? model, {
      input: uncached(countOf(inputTokens), countOf(cachedTokens)),
      output: outputTokens,
      cacheRead: cachedTokens,
      thinking: index === 0 ? thinking : 0,
    });
  if (totals.length > 0) return;
  const result = fieldsOf(request.result);
  const [metadata, usage] = [fieldsOf(result.metadata), fieldsOf(result.usage)];
  recorder.usage(model, {
    input: metadata.promptTokens ?? usage.promptTokens ?? request.promptTokens,
    output: request.completionTokens ?? metadata.outputTokens ?? usage.completionTokens,
    thinking,
  });
}

function addRequest(recorder: Recorder, { fields: request, line }: Request): void {
  const typed = stringOf(request.message) ?? stringOf(fieldsOf(request.message).text) ?? '';
  const started = momentOf(request.timestamp);
  recorder.at(line, started, request.requestId);
  if (/^\/compact(?:\s|$)/.test(typed)) recorder.compaction();
  // Older files do not mark a click on a button.
  else if (!NOT_TYPED.some((mark) => request[mark]) && !isSaidForThem(typed)) recorder.prompt(typed);

  const result = fieldsOf(request.result);
  const metadata = fieldsOf(result.metadata);
  const error = fieldsOf(result.errorDetails);
  const state = fieldsOf(request.modelState);
  const wasStopped = request.isCanceled === true || state.value === CANCELLED || error.code === 'canceled';
  const response = listOf(request.response).map(fieldsOf);
  const model = modelOf(request, metadata, response);
  const tools = new ResponseTools(recorder, response, metadata, model);
  let words = '';
  const endReply = (): void => {
    // An edit is shown in a code block that has no text of its own.
    recorder.reply(words.replace(/^`{3,}\w*\s{0,4}`{3,}$/gm, ''));
    words = '';
  };
  for (const item of response) {
    if (item.kind === 'toolInvocationSerialized') {
      endReply();
      if (item.startedAt)
        recorder.at(line, momentOf(item.startedAt), `${wordOf(request.requestId)}/${wordOf(item.toolCallId)}`);
      tools.addCall(item, wasStopped);
    } else if (item.kind === 'textEditGroup' || item.kind === 'notebookEditGroup') tools.addEdit(item);
    else if (item.kind === 'externalEdit') tools.addOutsideEdit(item);
    else if (item.kind === 'workspaceEdit') tools.addDeletions(item);
    else if (item.kind === 'questionCarousel') recorder.prompt(writtenIn(item), 'answer');
    else if (item.kind === 'planReview') addPlanReview(recorder, fieldsOf(item.data));
    else words += wordsOf(item);
  }

  const elapsed = numberOf(fieldsOf(result.timings).totalElapsed) || 0;
  recorder.at(
    line,
    momentOf(state.completedAt ?? (started ?? Number.NaN) + elapsed),
    `${wordOf(request.requestId)}/end`,
  );
  endReply();
  addUsage(recorder, request, model, response.filter(({ kind, value }) => kind === 'thinking' && value).length);
  if (error.responseIsFiltered === true) recorder.refusal(stringOf(error.message) ?? '');
  else if (error.message && !wasStopped) recorder.apiError(error.message);
  if (wasStopped) recorder.interrupt();
}

/** An export names its folder only in what the model was told with the first request, or as the base of an answer's links. */
function folderIn({ requests }: ChatState): string | undefined {
  const [first] = requests.values();
  const told = textOf(fieldsOf(fieldsOf(first?.fields.result).metadata).renderedGlobalContext);
  const base = fieldsOf(listOf(first?.fields.response).find((item) => fieldsOf(item).baseUri)).baseUri;
  return /workspace with the following folders:\n- (.+)/.exec(told)?.[1]?.trim() ?? pathOf(base)?.replace(/\/$/, '');
}

function transcriptOf(chat: ChatState, origin: Origin, input: Input): Transcript {
  const recorder = new Recorder();
  recordTree(recorder, [...chat.requests.values()], chat.liveId, (request) => addRequest(recorder, request));
  const knowsCache = recorder.events.some((event) => event.kind === 'usage' && event.cacheRead > 0);
  const notRecorded = origin.notRecorded.filter((fact) => !knowsCache || fact !== 'cacheReadTokens');
  // An export has no session id, and its requests are then known by their own.
  return recorder.finish(
    { ...origin, notRecorded },
    {
      id: stringOf(chat.state.sessionId),
      file: input.name,
      title: stringOf(chat.state.customTitle),
      cwd:
        pathOfUri(fieldsBeside(input, '../workspace.json').folder) ??
        pathOfUri(chat.state.workingDirectory) ??
        folderIn(chat),
    },
  );
}

export const readCopilotChat: Reader = (input, context) => {
  const replayed = new ChatState();
  const document = documentsOrLog(
    input,
    context,
    'requests',
    (entry, line) => replayed.apply(entry, line) || context.unknown(entry.kind),
  );
  if (!document) return { transcripts: [transcriptOf(replayed, ORIGINS.copilotLog, input)] };
  const { roots, lineOf } = document;
  const transcripts = roots.map((root) => {
    const chat = new ChatState();
    chat.replace(root, lineOf);
    return transcriptOf(chat, ORIGINS.copilotJson, input);
  });
  return { transcripts };
};
