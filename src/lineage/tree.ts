import { fitted, NONE, withItem } from '../common/collections.ts';
import type { Action } from '../model/action.ts';
import type { Event, Prompt } from '../model/event.ts';
import type { Session } from '../model/session.ts';
import type { Turn } from '../model/turn.ts';
import { followBranches } from './branches.ts';
import { isNudge } from './nudge.ts';
import { isDecline } from './work.ts';

const UNDECIDED = 0.5;

/** A session that ends on a declined call: the person's last word was "no", and it gets a node. */
function finalDecline({ events }: Session): Event | undefined {
  const last = events.findLast(({ kind }) => kind === 'prompt' || kind === 'call');
  return last && isDecline(last) ? last : undefined;
}

const timeOf = (turn: Turn | undefined): number => (turn?.prompt ?? turn?.events[0])?.ts ?? 0;

/** The last turn on a path that had begun at a time. */
function turnAt(end: Turn | undefined, time = Infinity): Turn | undefined {
  let turn = end;
  while (turn?.parent && timeOf(turn) > time) turn = turn.parent;
  return turn;
}

/** The prompt tree of all sessions, in the order typed. Kinds other than `root` and `rejection` are left to `classify`. */
export function buildTurns(sessions: Session[], actions: Action[]): Turn[] {
  const { parentOf, live } = followBranches(sessions);
  const turnOf = new Map<Prompt | undefined, Turn>();
  const turns: Turn[] = [];
  let lastLive: Turn | undefined;
  let latestLive: Turn | undefined;
  let nextAction = 0;

  for (const session of sessions) {
    // Each session starts where the work stood at that time: an older session may have been resumed since, or later.
    const [last, latest] = [turnAt(lastLive, session.firstTs), turnAt(latestLive, session.firstTs)];
    const before = session.firstTs !== undefined && timeOf(latest) > timeOf(last) ? latest : last;
    const closingDecline = finalDecline(session);
    let current: Turn | undefined;
    // Of the current turn. The first also takes what came before its prompt, as in a file that starts in mid-turn.
    let events: Event[] = [];
    let deeds: Action[] = [];

    const close = (): void => {
      if (!current) return;
      current.events = fitted(events);
      current.actions = fitted(deeds);
      events = [];
      deeds = [];
    };
    const open = (prompt: Prompt | undefined, parent: Turn | undefined, status: Turn['status']): Turn => {
      close();
      const kind = prompt ? (parent ? 'direction' : 'root') : 'rejection';
      const id = `node_${String(turns.length + 1).padStart(3, '0')}`;
      const turn: Turn = {
        id,
        index: turns.length,
        session,
        prompt,
        text: prompt?.text ?? '',
        nudges: NONE,
        reruns: NONE,
        parent,
        previous: current,
        status,
        kind,
        // Every field is there from the start, and this one is a fraction: V8 would otherwise rebuild each turn later.
        confidence: kind === 'direction' ? UNDECIDED : 1,
        pushback: undefined,
        complaint: undefined,
        failureType: undefined,
        wordClasses: undefined,
        cues: NONE,
        reverts: NONE,
        events: NONE,
        actions: NONE,
      };
      turns.push(turn);
      return turn;
    };

    for (const event of session.events) {
      if (event.kind === 'prompt') {
        const parent = turnOf.get(parentOf.get(event)) ?? before;
        const status = live.has(event) ? 'accepted' : 'abandoned';
        const continues = current !== undefined && current === parent && current.status === status;
        // Stopping the agent and sending the same words again leaves a fork in the file, but nothing was given up.
        const resends = (): boolean =>
          current?.parent === parent && deeds.length === 0 && !events.some(({ kind }) => kind === 'reply');
        if (current?.text === event.text && (continues || resends())) {
          current.reruns = withItem(current.reruns, event);
          current.status = status;
          events.push(event);
        } else if (current && continues && event.via !== 'decline' && isNudge(event.text)) {
          current.nudges = withItem(current.nudges, event);
          events.push(event);
        } else {
          current = open(event, parent, status);
        }
        turnOf.set(event, current);
      } else if (event.kind !== 'rewind') {
        if (event === closingDecline) current = open(undefined, current ?? before, current?.status ?? 'accepted');
        events.push(event);
        if (actions[nextAction]?.call === event) deeds.push(actions[nextAction++] as Action);
      }
      if (current?.status === 'accepted') lastLive = current;
    }
    close();
    if (timeOf(lastLive) >= timeOf(latestLive)) latestLive = lastLive;
  }
  return turns;
}
