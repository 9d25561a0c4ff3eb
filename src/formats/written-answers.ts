import { type Fields, fieldsOf, listOf, stringOf } from '../common/json.ts';
import { wordOf } from './loose.ts';

const MOST_OPTIONS = 40;

/** Several picks may come as one text, with commas between them. */
function isWritten(answer: string, { options, type }: Fields): boolean {
  const offered = listOf(options).slice(0, MOST_OPTIONS);
  const labels = type === 'yesno' ? ['Yes', 'No'] : offered.map((option) => wordOf(fieldsOf(option).label));
  const rest = labels.sort((a, b) => b.length - a.length).reduce((text, label) => text.replace(label, ''), answer);
  return rest.replaceAll(',', '').trim() !== '';
}

/** What a person wrote in answer to an agent's questions, by each question's index. A picked option is not their words. */
export function writtenAnswers(questions: unknown, answers: unknown): string {
  return Object.entries(Array.isArray(answers) ? answers : fieldsOf(answers))
    .flatMap(([index, given]) =>
      [given].flat().filter((answer) => isWritten(stringOf(answer) ?? '', fieldsOf(listOf(questions)[Number(index)]))),
    )
    .join('\n');
}
