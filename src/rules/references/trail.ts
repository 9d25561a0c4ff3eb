import { unique } from '../../common/collections.ts';
import { isAbsolutePath, normalizePath, relativeTo } from '../../common/paths.ts';
import { remembered } from '../../common/remembered.ts';
import type { Action } from '../../model/action.ts';
import type { Project } from '../../model/project.ts';
import type { Session } from '../../model/session.ts';
import { checkoutOf } from './cues.ts';

import { Deeds, LONGEST_PATH } from './deeds.ts';

/** One session's actions, with the folder that was the project for it. */
export class Trail extends Deeds {
  readonly session: Session;
  readonly root: string;
  /** It ran in this project, so the worktree has a say. */
  readonly isHere: boolean;

  constructor(actions: Action[], project: Project) {
    super(actions);
    this.session = (actions[0] as Action).session;
    const checkout = checkoutOf(this.session, project);
    this.root = checkout ?? normalizePath(this.session.cwd ?? project.root);
    this.isHere = checkout !== undefined;
  }

  /** The path relative to the project, or nothing if it lies outside. */
  inProject(path: string): string | undefined {
    if (path.length > LONGEST_PATH) return undefined;
    const inner = relativeTo([this.root], path);
    return isAbsolutePath(inner) || /^(?:[~$]|\.\.(?:\/|$))/.test(inner) ? undefined : inner;
  }

  readonly workingFolders = remembered(() =>
    unique([
      this.root,
      ...this.actions.flatMap(({ cwd, commands }) => [cwd, ...commands.map((command) => command.cwd)]),
    ]),
  );

  /** The next few actions. A repair that comes later than this is no longer about the same thing. */
  after(index: number, count = 12): Action[] {
    return this.actions.slice(index + 1, index + 1 + count);
  }

  /** The user's last prompts before the action, oldest first. */
  promptsBefore({ call }: Action, count = 50): string[] {
    const { events } = this.session;
    const prompts: string[] = [];
    for (let at = events.indexOf(call) - 1; at >= 0 && prompts.length < count; at--) {
      const event = events[at];
      if (event?.kind === 'prompt') prompts.push(event.text);
    }
    return prompts.reverse();
  }

  /** What the agent last said in this turn before the action. */
  replyBefore({ call }: Action): string {
    const { events } = this.session;
    const last = events.slice(0, events.indexOf(call)).findLast(({ kind }) => kind === 'prompt' || kind === 'reply');
    return last?.kind === 'reply' ? last.text : '';
  }
}
