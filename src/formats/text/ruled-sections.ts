import type { Lines } from './lines.ts';
import { sectionsOf } from './sections.ts';

/**
 * The messages of a client's Markdown export, which has a rule and then a heading between each two.
 * Fences are no guide there, because tools' output is written out with its own.
 */
export function ruledSections(lines: Lines, speaker: RegExp): ReturnType<typeof sectionsOf<RegExpExecArray>> {
  let mayStart = true;
  let hasStarted = false;
  return sectionsOf(lines, (index) => {
    if (lines.first(index) === '\n') return undefined;
    const mark = mayStart || !hasStarted ? speaker.exec(lines.at(index)) : undefined;
    mayStart = lines.first(index) === '-' && lines.at(index).trimEnd() === '---';
    hasStarted ||= Boolean(mark);
    return mark;
  });
}
