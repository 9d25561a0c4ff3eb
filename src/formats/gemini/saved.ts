import { append } from '../../common/collections.ts';
import { type Fields, fieldsOf, listOf, parseJson } from '../../common/json.ts';
import type { Call } from '../../model/event.ts';
import type { Input, Reader, Reading } from '../../model/format.ts';
import { readDocument } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { linesOf } from '../text/lines.ts';
import { ruledSections } from '../text/ruled-sections.ts';
import { withoutRule } from '../text/sections.ts';
import { addReply, addResult, addUserParts, folderToldIn, markDialect, partsOf, wordsIn } from './parts.ts';

// `/chat save` and `/chat share` write the history that the model is sent, with no ids of messages, times or tokens.

interface Turn {
  isUser: boolean;
  parts: Fields[];
  line: number;
}

const SPEAKER = /^(?:\S{1,6} )?## (USER|MODEL)(?: \S{1,6})?\s*$/;
const TOOL_PART = /\*\*Tool (Command|Response)\*\*:\n```json\n(\{\n(?: .*\n)*\})\n```/;

function readTurns(turns: Turn[], input: Input): Reading {
  const recorder = new Recorder();
  /** By id, or by name where the model gave none. A result has an id either way, and may be written twice. */
  const waiting = new Map<unknown, { call: Call; args: unknown }[]>();
  function addCall({ id, name, args }: Fields): void {
    append(waiting, id ?? name, { call: recorder.call(id, name, args), args });
  }
  function addResponse({ id, name, response }: Fields): void {
    const asked = (waiting.get(id) ?? waiting.get(name))?.shift();
    if (asked) addResult(recorder, asked.call, { args: asked.args, response: fieldsOf(response) });
  }
  for (const { isUser, parts, line } of turns) {
    recorder.at(line);
    const words = wordsIn(parts).trim();
    if (isUser) {
      for (const { functionResponse } of parts) if (functionResponse) addResponse(fieldsOf(functionResponse));
      if (words.includes('</state_snapshot>')) recorder.compaction();
      else addUserParts(recorder, parts);
      if (words !== '') waiting.clear();
    } else {
      addReply(recorder, words);
      for (const { functionCall } of parts) if (functionCall) addCall(fieldsOf(functionCall));
    }
  }
  const cwd = folderToldIn(turns[0]?.parts);
  markDialect(recorder, cwd);
  return { transcripts: [recorder.finish(ORIGINS.geminiSaved, { file: input.name, cwd })] };
}

export const readGeminiSaved: Reader = (input) => {
  const { roots, lineOf } = readDocument(input);
  const turns = roots
    .flatMap((root) => ('history' in root ? listOf(root.history).map(fieldsOf) : [root]))
    .map(({ role, parts }) => ({
      isUser: role !== 'model',
      parts: partsOf(parts),
      line: lineOf(`"role": "${wordOf(role)}`),
    }));
  return readTurns(turns, input);
};

/** A split by the pattern gives words, a kind and its JSON, in turn. */
function partsInMarkdown(text: string): Fields[] {
  return text.split(TOOL_PART).flatMap((piece, index, pieces): Fields[] => {
    if (index % 3 === 0) return [{ text: piece }];
    const key = pieces[index - 1] === 'Command' ? 'functionCall' : 'functionResponse';
    return index % 3 === 2 ? [{ [key]: parseJson(piece) }] : [];
  });
}

export const readGeminiMarkdown: Reader = (input) => {
  const turns = ruledSections(linesOf(input), SPEAKER).sections.map(({ mark, line, body }) => ({
    isUser: mark[1] === 'USER',
    parts: partsInMarkdown(withoutRule(body.text)),
    line,
  }));
  return readTurns(turns, input);
};
