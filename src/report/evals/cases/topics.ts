import { names } from '../../../actions/args.ts';
import { unique } from '../../../common/collections.ts';
import { remembered } from '../../../common/remembered.ts';
import { speechOf } from '../phrases.ts';
import { stemOf } from '../words.ts';
import { PASTED } from './cues.ts';

const MAX_TOPICS = 16;

const fillers = remembered(() =>
  names(
    'that this these those they them their there then than thats with without from into onto about also just only very really should shouldnt would wouldnt could couldnt have havent been being were wasnt isnt arent doesnt didnt dont cant wont will what when where which while your youre youve lets please instead rather never always again still already because since like want wanted need needed make made using used think feel mean meant said told asked sure right wrong correct thing things something anything some more much many other same here does done doing even ever each every over under after before first okay yeah well maybe actually keep remove change changed changes code file files work works case cases good fine',
  ),
);

/** The stems of the words that tell what a text is about. */
export const topicsOf = (text: string): string[] =>
  unique(
    speechOf(text.slice(0, PASTED))
      .split(' ')
      .filter((word) => word.length > 3 && !fillers().has(word))
      .map(stemOf),
  ).slice(0, MAX_TOPICS);

export function topicsIn(text: string, topics: readonly string[]): string[] {
  const lower = text.toLowerCase();
  return topics.filter((topic) => lower.includes(topic));
}
