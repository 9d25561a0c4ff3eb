import { sumBy } from '../common/collections.ts';
import type { Lesson } from '../model/report/lessons.ts';

/** The lessons that hold any of these lower-case words, best match first. With no word, all of them. */
export function lessonsWith(words: string[], lessons: Lesson[]): Lesson[] {
  if (words.length === 0) return lessons;
  const entries = lessons.map((lesson) => ({ lesson, text: `${lesson.title} ${lesson.text}`.toLowerCase() }));
  // A word that few lessons hold says more than "the".
  const weighted = words.map((word) => ({
    word,
    weight: 1 / entries.filter(({ text }) => text.includes(word)).length,
  }));
  return entries
    .map(({ lesson, text }) => ({
      lesson,
      score: sumBy(weighted, ({ word, weight }) => (text.includes(word) ? weight : 0)),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ lesson }) => lesson);
}
