import { EXIT, SteerlogError } from '../../common/errors.ts';
import { changeLessonChoices, loadLessonChoices } from '../../history/lesson-choices.ts';
import type { LessonChoices } from '../../model/teaching.ts';
import { DEFAULT_OUT_DIR } from '../bundle.ts';
import { type Context, type ContextOptions, openContext } from '../context.ts';
import { say } from '../dialogue.ts';
import type { InputOptions } from '../input-options.ts';
import { loadSessions } from '../load.ts';
import { reportOn } from '../pipeline.ts';

type Known = LessonChoices['forgotten'];

const SHORTEST_PREFIX = 4;

/** The id that the user typed in whole or in part, with or without `lesson_`. */
function pick(typed: string, known: Known, advice: string): string {
  const digits = typed.replace(/^lesson_/, '');
  const ids = Object.keys(known).filter((id) => digits.length >= SHORTEST_PREFIX && id.startsWith(`lesson_${digits}`));
  if (ids.length === 1) return ids[0] as string;
  const problem =
    ids.length === 0
      ? `No lesson has the id "${typed}". ${advice}`
      : `Several ids start with "${typed}". Give more of it.`;
  throw new SteerlogError(problem, EXIT.usage);
}

/** Those of the sessions, and those of the last run, which may have had other input. */
async function knownLessons(context: Context, options: InputOptions): Promise<Known> {
  const { lessons } = await reportOn(context, await loadSessions(context, options));
  const listed = context.worktree.read(`${DEFAULT_OUT_DIR}/lessons.md`)?.match(/\blesson_[\da-f]{10}\b/g) ?? [];
  return {
    ...Object.fromEntries(listed.map((id) => [id, {}])),
    ...Object.fromEntries(context.gate.redact(lessons).map(({ id, kind, text }) => [id, { kind, text }])),
    ...loadLessonChoices(context.store).forgotten,
  };
}

export async function forget(typed: string[], options: InputOptions & { undo?: boolean }): Promise<void> {
  const context = openContext(options);
  const known = options.undo ? loadLessonChoices(context.store).forgotten : await knownLessons(context, options);
  const advice = options.undo ? '`steerlog memory forgotten` lists them.' : '`steerlog --lessons` lists them.';
  const ids = typed.map((id) => pick(id, known, advice));
  changeLessonChoices(context.store, ({ forgotten }) => {
    for (const id of ids) {
      if (options.undo) delete forgotten[id];
      else forgotten[id] = known[id] ?? {};
    }
  });
  say(context, ...ids.map((id) => `${options.undo ? 'Restored' : 'Forgot'} ${id} ${known[id]?.text ?? ''}`.trim()));
  context.note('Run `steerlog` to renew the artifacts, and `steerlog memory apply` to renew the block.');
}

export function listForgotten(options: ContextOptions): void {
  const context = openContext(options);
  const lines = Object.entries(loadLessonChoices(context.store).forgotten).map(([id, { text = '' }]) =>
    `${id} ${text}`.trim(),
  );
  say(context, lines.join('\n') || 'No lesson was forgotten.');
}

export function trust(options: ContextOptions & { undo?: boolean }): void {
  const context = openContext(options);
  changeLessonChoices(context.store, (choices) => {
    choices.trustsTracked = !options.undo;
  });
  say(
    context,
    options.undo
      ? 'Transcripts that came with this repository give no lessons.'
      : 'Transcripts in this repository now give lessons, whoever commits them. `steerlog memory trust --undo` ends that.',
  );
}
