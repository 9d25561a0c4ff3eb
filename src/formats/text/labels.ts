import { append } from '../../common/collections.ts';
import type { Lines } from './lines.ts';
import { alternate, labelsOfPage } from './page-labels.ts';
import { codeLines } from './sections.ts';

export interface Label {
  index: number;
  isUser: boolean;
  name: string;
  /** The words after it on its line. */
  rest: string;
  /** How it is set off from the margin: indented, quoted or in a list. */
  margin: string;
  /** 2 names a speaker for certain, 1 may also start a line of prose, and 0 is a bare word on a line. */
  strength: number;
  /** The way in which a program wrote it, in lower case, where it is a heading or ends in `said`. */
  form?: string;
}

export const COPILOT = 'GitHub Copilot';
const USERS = 'user|human|you|me|prompt|question|developer';
const AGENTS =
  'assistant|ai(?: assistant)?|chatgpt|gpt(?:-[\\w.]{1,12})?|claude(?: code)?|gemini|(?:github )?copilot|cursor|codex|grok|deepseek|perplexity|bard|llm|bot|agent|planner|model|response|answer';
const ALSO_PROSE = /^(?:you|me|prompt|question|developer|cursor|llm|bot|agent|planner|model|response|answer)$/i;
const ASIDE = String.raw`(?: ?[([][^()[\]]{1,80}[)\]])?`;
/** A model's version, or a turn's number. */
const NUMBERED = String.raw`((?: (?:\d[\w.]{0,5}|sonnet|opus|haiku|pro|flash|mini)){0,3})`;
const OPENING = [
  String.raw`([ \t]{0,12}(?:> ?){0,3}(?:[-*•] |\d{1,4}[.)] )?)`,
  // A heading or a bar, a time, a pictogram, and emphasis or quotes.
  String.raw`((?:(?:#{1,6}|[=-]{2,40}) {1,3})?(?:\[[\d:./ TZ-]{4,24}(?: ?[AP]M)?\] |\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)? )?[*_"'“‘[<]{0,3}(?:[\uD800-\uDFFF\u200D\uFE0F\u2600-\u27BF]{1,8} ?[*_]{0,2})?)`,
  `(?:(${USERS})|(${AGENTS}))`,
].join('');
const LABEL = new RegExp(
  [
    `^${OPENING}${NUMBERED}(?:( said| asked| replied| responded)|( input| response))?${ASIDE}`,
    String.raw`[*_"'”’\]>]{0,3}${ASIDE}(?: [=-]{2,40})?(?: ?([:：]|>(?= )|(?<= )[-–—](?= ))(?::(?= )|[*_]{1,3}(?=\s|$)|["”\]](?=\s|$))?(.*)|\s*)$`,
  ].join(''),
  'is',
);
const MAY_BE_LABEL = new RegExp(OPENING, 'iy');

function labelOn(line: string, index: number): Label | undefined {
  const match = LABEL.exec(line);
  if (!match) return undefined;
  const [, margin = '', dress, user, agent, numbered, said, noun, colon, rest = ''] = match;
  const name = user ?? agent;
  // `user:root` and `user://` are no labels.
  if (name === undefined || (name === name.toLowerCase() && colon === ':' && /^\S/.test(rest) && !dress))
    return undefined;
  const isPlain = (colon === undefined || colon === ':' || colon === '：') && !(numbered && user);
  const isSure = isPlain && !noun && (said ? said === ' said' || colon !== undefined : !ALSO_PROSE.test(name));
  const strength = !colon && !dress && !said ? 0 : isSure ? 2 : 1;
  // `**User:**hello` closes its emphasis with no space after.
  const words = /[*_]$/.test(dress ?? '') && !/^[^:：]*[*_][:：]/.test(line) ? rest.replace(/^[*_]{2}/, '') : rest;
  const isByProgram = margin === '' && rest.trim() === '' && (said === ' said' || dress?.[0] === '#');
  const form = isByProgram ? `${dress}${name}${said ?? noun ?? ''}`.toLowerCase() : undefined;
  return { index, isUser: user !== undefined, name, rest: words, margin: margin.replace(/\d+/, '1'), strength, form };
}

/** Each side's labels of the surest kind that it has: `Model: gpt-4` is prose where `Assistant:` names the speaker. */
function surest(labels: Label[]): Label[] {
  const best = (isUser: boolean): number =>
    labels.reduce((most, label) => (label.isUser === isUser ? Math.max(most, label.strength) : most), 0);
  const [user, agent] = [best(true), best(false)];
  return labels.filter(
    ({ isUser, strength, name }) =>
      strength === (isUser ? user : agent) || (strength > 0 && /^(?:you|me)$/i.test(name)),
  );
}

/** A page or an exporter writes each side's label in one form throughout, and any other label is part of a message. */
function inProgramsForm(labels: Label[]): Label[] | undefined {
  const [first] = labels;
  if (!first?.form) return undefined;
  const others = labels.filter(({ isUser, form }) => form && isUser !== first.isUser);
  // A prompt under a heading may quote a page, with its `Gemini said:`.
  const isHeading = ({ form }: Label): boolean => form?.[0] === '#';
  const other = others.find((label) => isHeading(label) === isHeading(first)) ?? others[0];
  if (!other) return undefined;
  const own: Label[] = [];
  for (const label of labels) {
    // A chat may go on with another model.
    const isLikeOther = label.form !== undefined && isHeading(label) === isHeading(other);
    const isAnswer = isLikeOther && label.strength === 2 && !label.isUser && own.at(-1)?.isUser;
    if (label.form === first.form || label.form === other.form || isAnswer) own.push(label);
  }
  // Someone who pastes several pieces may mix forms, and their turns then alternate only with all of them.
  return !alternate(own) && alternate(labels) ? undefined : own;
}

/** VS Code's "Copy All" calls the person by their GitHub name: the one that stands ahead of the most answers. */
function labelsOfCopyAll(lines: Lines, labels: Label[], firstSure: Label | undefined): Label[] | undefined {
  const answers = labels.filter(({ name, rest, margin }) => name === COPILOT && rest !== '' && margin === '');
  if (answers.length === 0) return undefined;
  // Either chat may quote the other. The outer one has the last word.
  const quotesPage =
    firstSure?.form === 'you said' && labels.findLast(({ strength }) => strength === 2) === answers.at(-1);
  if (firstSure?.isUser && !quotesPage) return undefined;
  const byName = new Map<string, Label[]>();
  for (let index = 0, turn = 0, turnStart = 0; index < lines.length; index++) {
    if (index === answers[turn]?.index) [turn, turnStart] = [turn + 1, index];
    const line = index === 0 || lines.widthOf(index - 1) === 0 ? lines.at(index) : '';
    const name = /^([\w-]{1,39}): /.exec(line)?.[1];
    if (name === undefined) continue;
    const label = { index, isUser: true, name, rest: line.slice(name.length + 1), margin: '', strength: 2 };
    if ((byName.get(name)?.at(-1)?.index ?? -1) < turnStart) append(byName, name, label);
  }
  const opensChat = (named: Label[]): boolean => (named[0] as Label).index < (answers[0] as Label).index;
  const [prompts] = [...byName.values()].filter(opensChat).sort((a, b) => b.length - a.length);
  return prompts?.concat(answers).sort((a, b) => a.index - b.index);
}

/** A browser's exporter names the account above the chat, in a list of facts. */
const isAccount = (lines: Lines, { index }: Label): boolean => lines.at(index + 1).startsWith('**Created:**');

/** The labels that name a speaker, as opposed to those quoted in a message. */
export function speakersIn(lines: Lines): Label[] {
  const inCode = codeLines(lines);
  const found: Label[] = [];
  for (let index = 0; index < lines.length; index++) {
    const label = !inCode[index] && lines.opensWith(index, MAY_BE_LABEL) && labelOn(lines.at(index), index);
    if (label) found.push(label);
  }
  if (found[0] && found[1]?.isUser && isAccount(lines, found[0])) found.shift();
  const sure = found.find(({ strength }) => strength === 2);
  const copied = labelsOfCopyAll(lines, found, sure);
  const written = copied?.[0]?.index === 0 ? copied : (inProgramsForm(found) ?? copied);
  // A page's headings count where they come first, or where the first label is one of them and has no match.
  const limit = sure ? sure.index + (written ? 0 : 1) : lines.length;
  const whole = labelsOfPage(lines, inCode, limit, found) ?? written;
  if (whole) return whole;
  const labels = surest(found);
  const user = labels.find(({ isUser }) => isUser);
  const isAligned = ({ margin }: Label): boolean => margin.length < 2 || margin === user?.margin;
  // In some pastes every answer is quoted or indented, and no prompt is.
  const agent = labels.find((label) => !label.isUser && isAligned(label)) ?? labels.find(({ isUser }) => !isUser);
  const isUsual = (label: Label): boolean => isAligned(label) || (!label.isUser && label.margin === agent?.margin);
  const nextUsual: (Label | undefined)[] = [];
  for (let at = labels.length - 2; at >= 0; at--) {
    const next = labels[at + 1] as Label;
    nextUsual[at] = isUsual(next) ? next : nextUsual[at + 1];
  }
  const speakers: Label[] = [];
  for (const [at, label] of labels.entries()) {
    const speaking = speakers.at(-1)?.isUser;
    const changesSpeaker = label.isUser !== speaking;
    // An unusual label counts only where the turns would otherwise not alternate.
    const fillsGap = changesSpeaker && (nextUsual[at]?.isUser ?? true) === speaking;
    const alternates = changesSpeaker && (labels[at + 1]?.isUser !== label.isUser || /^[A-Z]/.test(label.name));
    const isSpeaker = isUsual(label) ? alternates || label.name === (label.isUser ? user : agent)?.name : fillsGap;
    if (isSpeaker) speakers.push(label);
  }
  return speakers;
}
