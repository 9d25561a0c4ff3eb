export interface Span {
  start: number;
  end: number;
}

/** A secret that the text around it gives away. In `example`, `<N>` stands for N random letters and digits. */
export interface ContextShape {
  id: string;
  /** What a match can start with, in any case. The pattern is compiled and tried only where one of these stands. */
  opens: string[];
  /** Sticky. Every repeat in it is bounded or cannot backtrack, so hostile text takes linear time. */
  pattern: RegExp;
  locate(match: RegExpExecArray): Span | Span[] | undefined;
  /** Its secrets lie beyond where its next match may start, as a table's rows lie below all of its headings. */
  reachesAhead?: true;
  example: string;
  harmless: string;
}

/** The line of a match, up to and with its first character. */
export function lineBefore({ input, index }: RegExpExecArray, reach = 300): string {
  const text = input.slice(Math.max(0, index - reach), index + 1);
  return text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\0')) + 1);
}
