import type { Action } from './action.ts';
import type { Event, Prompt } from './event.ts';
import type { FailureType } from './report/failures.ts';
import type { NodeKind } from './report/tree.ts';
import type { Session } from './session.ts';

/** A node of the prompt tree with all that the agent did for it. */
export interface Turn {
  /** The node's id. */
  id: string;
  /** Its place among all turns. */
  index: number;
  session: Session;
  /** Absent where a person declined without a word, or the file starts in mid-turn. */
  prompt?: Prompt;
  text: string;
  nudges: readonly Prompt[];
  reruns: readonly Prompt[];
  parent?: Turn;
  /** The turn before it in the same session, in the order typed. */
  previous?: Turn;
  status: 'accepted' | 'abandoned';
  kind: NodeKind;
  confidence: number;
  /** The probability that it is a correction, whatever its kind. Absent where there was nothing to decide. */
  pushback?: number;
  /** If it is a correction: whether the agent did something unwanted, or its work does not work. */
  complaint?: 'unwanted' | 'broken';
  /** If it is a correction: what its words say went wrong, where they say it clearly. */
  failureType?: FailureType;
  /** The kinds of phrase that the prompt and its answer start with, such as `still` or `agent reverts`. */
  wordClasses?: readonly string[];
  /** What decided the kind. */
  cues: string[];
  reverts: readonly Turn[];
  /** All that followed the prompt, in order, folded prompts included. */
  events: readonly Event[];
  actions: readonly Action[];
}
