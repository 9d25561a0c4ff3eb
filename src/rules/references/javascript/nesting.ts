import { bareCode } from '../bare-code.ts';

// The parser is native code and recurses. Nesting far beyond real code would overflow its stack and end the process.

const MAX_DEPTH = 200;
const MAX_CHAIN = 1500;

const STEP =
  /[([{}\]),!+\-*/%?:=<>|&^~.`]|;(?!\s{0,80}else\b)|\n(?=export |(?:import|const|let|var|interface|declare) \w)|\b(?:do|new|typeof|keyof|void|await|yield|delete|as|in|instanceof|satisfies|extends|readonly)\b/g;

/** Brackets nest, and so does a chain of operators or of `else if` until its statement or list item ends. */
function exceedsLimits(code: string): boolean {
  const outer: number[] = [];
  let chain = 0;
  for (const [step] of code.matchAll(STEP)) {
    if ('([{'.includes(step)) outer.push(chain);
    else if (')]}'.includes(step)) chain = (outer.pop() ?? 0) + 1;
    else chain = ';,\n'.includes(step) ? (outer.at(-1) ?? 0) : chain + 1;
    if (outer.length > MAX_DEPTH || chain > MAX_CHAIN) return true;
  }
  return false;
}

/** A bracket in a string can hide an open one, and a quote in a regular expression can hide code, so both readings count. */
export const isTooDeep = (code: string): boolean =>
  code.length > MAX_DEPTH && (exceedsLimits(code) || exceedsLimits(bareCode(code)));
