import { PASTED } from './saying.ts';

/** What a prompt tells the agent to leave alone. */
export interface OffLimits {
  /** Files and folders, in lower case. */
  paths: string[];
  isEverything: boolean;
}

export const NO_LIMITS: OffLimits = { paths: [], isEverything: false };

/** The patterns below are dear to compile, and every prompt before an edit comes here. */
const CUE = /(?:t|ever) (?:touch|modify|edit|chang|mak)|ead-only|eave /;
const PATH =
  /\b(?:don.?t|do not|never) (?:touch|modify|edit|change) (?:anything (?:in|under) )?(?:the |any )?[`@]?([\w./-]{1,100})`?( folder| directory| dir)?(?= ?(?:[,.;!\n]|$|or |and |at all|file))/g;
const LEFT_ALONE =
  /\bleave (?:the )?[`@]?([\w./-]{1,100})`?( folder| directory| dir)? (?:alone|untouched|as it is|as is)\b/g;
const EVERYTHING =
  /\b(?:(?:don.?t|do not|without) (?:(?:touch|modify|edit|chang)(?:e|ing)? (?:anything|any (?:files?|code))|mak(?:e|ing) any (?:changes|edits))(?: yet| for now)?|(?:this is|stay) read-only)(?= ?(?:[,.;:!\n]|$))/;

export function offLimitsIn(text: string): OffLimits {
  if (text.length > PASTED || !CUE.test(text)) return NO_LIMITS;
  const lower = text.toLowerCase();
  // A bare word is a path only if the user calls it a folder.
  const paths = [...lower.matchAll(PATH), ...lower.matchAll(LEFT_ALONE)].flatMap(([, name = '', isFolder]) =>
    isFolder || /\/|\.\w/.test(name) ? name.replace(/^\.\/|[./]+$/g, '') : [],
  );
  // "If it is fine, do not change anything" leaves the choice to the agent.
  return { paths, isEverything: EVERYTHING.test(lower) && !/\b(?:if|otherwise|unless)\b/.test(lower) };
}
