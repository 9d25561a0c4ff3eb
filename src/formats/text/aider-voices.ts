import type { Lines } from './lines.ts';
import { codeLines, sectionsOf } from './sections.ts';

export type Voice = 'user' | 'aider' | 'model';

export const isAiders = (line: string): boolean => line === '>' || line.startsWith('> ');
const isCommand = (line: string): boolean => line[5] === '/' || line[5] === '!';

function seemingVoice(lines: Lines, index: number): Voice {
  const first = lines.first(index);
  if (first === '#') return /^####(?: |$)/.test(lines.at(index)) ? 'user' : 'model';
  return first === '>' && isAiders(lines.at(index)) ? 'aider' : 'model';
}

/** aider ends each input line, and the last line of each message of its own, with two spaces. */
function readSigned(lines: Lines, voices: Voice[], from: number, to: number): void {
  let isInMessage = false;
  for (let index = from; index < to; index++) {
    const seeming = voices[index];
    const above = voices[index - 1] ?? 'model';
    if (seeming === 'model' && !isInMessage) {
      // An answer follows an empty line.
      if (above === 'aider' && lines.widthOf(index) > 0) voices[index] = 'aider';
      continue;
    }
    const isSigned = lines.at(index).endsWith('  ') || index === lines.length - 1;
    // Some models end their headings with two spaces too, but no text stands right under an input.
    const isHeading = seeming === 'user' && voices[index + 1] === 'model' && lines.at(index + 1).trim() !== '';
    if (seeming === 'user' && isSigned && !isHeading) isInMessage = false;
    else if (isInMessage || above === 'aider' || (seeming === 'aider' && (isSigned || above === 'user'))) {
      voices[index] = 'aider';
      isInMessage = !isSigned;
    } else voices[index] = 'model';
  }
}

const isReport = (lines: Lines, voices: Voice[], index: number): boolean =>
  voices[index] === 'aider' && /^> Tokens: \d/.test(lines.at(index));

/** An editor took the two spaces off. A heading in mid-answer is then told by the report of tokens that ends an answer. */
function readTrimmed(lines: Lines, voices: Voice[]): void {
  const answers = sectionsOf(lines, (index) => isReport(lines, voices, index));
  const hasReports = answers.sections.length > 0;
  // A fence that an answer left open ends with that answer.
  const inCode = new Uint8Array(lines.length);
  for (const { line, body } of [{ line: 0, body: answers.before }, ...answers.sections])
    inCode.set(codeLines(body), line);
  let last: Voice = 'aider';
  let lastAt = 0;
  let awaitsReport = false;
  let isWords = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines.at(index);
    if (line.trim() === '') continue;
    let voice = inCode[index] ? 'model' : (voices[index] as Voice);
    if (voice === 'user' && last === 'model' && awaitsReport && !isCommand(line)) voice = 'model';
    else if (voice === 'model' && last === 'aider' && lastAt === index - 1) voice = 'aider';
    if (voice === 'user') {
      const goesOn: boolean = last === 'user' && lastAt === index - 1;
      // A formatter puts an empty line between the lines of one input.
      if (last === 'user' && isWords && !isCommand(line)) voices.fill('user', lastAt, index);
      if (!goesOn) isWords = !isCommand(line) && line !== '#### <blank>';
      awaitsReport = hasReports;
    } else if (line.startsWith('> ^C')) awaitsReport = false;
    voices[index] = last = voice;
    lastAt = index;
  }
}

/** Where the end of a run was trimmed: from its last signed line on, if a report of tokens follows that is not its last line. */
function trimmedFrom(lines: Lines, voices: Voice[]): number {
  const last = voices.findLastIndex((voice, index) => voice !== 'model' && lines.at(index).endsWith('  '));
  const report = lines.find((index) => isReport(lines, voices, index), last + 1);
  return last >= 0 && lines.find((index) => lines.widthOf(index) > 0, report + 1) < lines.length ? last : lines.length;
}

/** Who wrote each line of a run. A file may have been trimmed while aider went on writing to it. */
export function voicesOf(lines: Lines): Voice[] {
  const voices: Voice[] = [];
  for (let index = 0; index < lines.length; index++) voices.push(seemingVoice(lines, index));
  const firstInput = voices.indexOf('user');
  const opensSigned = (index: number): boolean =>
    voices[index] === 'user' && voices[index - 1] !== 'user' && lines.at(index).endsWith('  ');
  const signedFrom = firstInput < 0 || opensSigned(firstInput) ? 0 : lines.find(opensSigned);
  if (signedFrom > 0) readTrimmed(lines.part(0, signedFrom), voices);
  const signedTo = Math.max(signedFrom, trimmedFrom(lines, voices));
  const end = voices.splice(signedTo);
  if (end.length > 0) readTrimmed(lines.part(signedTo), end);
  const all = voices.concat(end);
  readSigned(lines, all, signedFrom, signedTo);
  return all;
}
