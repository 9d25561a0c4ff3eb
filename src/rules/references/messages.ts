/** A form of message whose first group is a name. The cue spares a run from compiling patterns that cannot match. */
export type MessageForm = [cue: string, pattern: RegExp];

export const namesIn = (line: string, forms: MessageForm[]): string[] =>
  forms.flatMap(([cue, pattern]) => (line.includes(cue) && pattern.exec(line)?.[1]) || []);
