import type { Lesson } from '../../model/report/lessons.ts';
import type { Turn } from '../../model/turn.ts';

/** Below this confidence a lesson is doubtful. */
export const SURE = 0.5;

/** A lesson before it is checked against the project and the user's choices. */
export interface Draft {
  kind: Lesson['kind'];
  /** What its id is made of. It stays the same when later sessions add to the lesson. */
  key: string;
  text: string;
  note?: string;
  /** Oldest first. */
  turns: Turn[];
  count: number;
  confidence: number;
  /** Why it stays out of the memory, however sure it is. */
  obsolete?: string;
  /** An instruction file that has all of these words on one line already teaches it. */
  gist?: string[];
  judge?: string;
}

export const whenOf = (turn: Turn): number => turn.prompt?.ts ?? turn.session.lastTs ?? 0;
