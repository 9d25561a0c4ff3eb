import { actionsOf } from '../../actions/index.ts';
import { normalizePath } from '../../common/paths.ts';
import { keepChange } from '../../formats/keep-change.ts';
import { readMasked } from '../../history/history.ts';
import { joinSessions } from '../../history/join.ts';
import type { Change } from '../../model/event.ts';
import type { Session, Transcript } from '../../model/session.ts';
import { deedsIn } from '../../report/evals/deed.ts';
import type { Attempt } from '../../report/evals/grading/grade.ts';
import { attemptIn } from '../../report/evals/grading/sessions.ts';
import { portable } from '../../report/evals/step.ts';
import { clip } from '../../secrets/clip.ts';
import type { Clone } from '../../sinks/replay/clone.ts';
import { discover } from '../../sources/discover.ts';
import { readText } from '../../sources/folders.ts';
import { openFile } from '../../sources/open.ts';
import type { Context } from '../context.ts';

/** The changes in git's own patch text, whole: a transcript keeps only the ends of a long edit. */
function changesInDiff(diff: string): Change[] {
  return diff
    .split(/^diff --git /m)
    .slice(1)
    .map((part) => {
      const [names = '', ...lines] = part.split('\n');
      // Without renames, the line is `a/PATH b/PATH`.
      const path = names.slice(0, names.length >> 1).replace(/^"?a\/|"$/g, '');
      const body = lines.slice(
        Math.max(
          0,
          lines.findIndex((line) => line.startsWith('@@')),
        ),
      );
      const [added, removed] = ['+', '-'].map((sign) =>
        body.flatMap((line) => (line[0] === sign ? [line.slice(1)] : [])).join('\n'),
      );
      return {
        ...keepChange(path, lines[0]?.startsWith('deleted') ? 'delete' : 'edit', added, removed),
        added,
        removed,
      };
    });
}

/** The changed files as a session of one edit each, so that checks see them like any other. */
const sessionOfChanges = (changes: Change[], cwd: string): Session => ({
  id: 'diff',
  file: '',
  files: [],
  cwd,
  origin: {
    from: 'git',
    sourceType: 'git',
    agent: 'git',
    notRecorded: [],
    shellKeeps: { cwd: false, variables: false },
  },
  events: changes.map((change) => ({
    kind: 'call',
    id: '',
    line: 0,
    tool: 'diff',
    verb: 'edit',
    outcome: 'ok',
    changes: [change],
  })),
});

/** The transcript that the agent printed, or else the one that it stored for the clone. */
async function transcriptsOf(
  { masker, machine }: Context,
  clone: Clone,
  stdout: string,
  from?: string,
): Promise<Transcript[]> {
  const read = (path: string, format?: string): Promise<Transcript[]> =>
    openFile(path)
      .then((input) => readMasked(input, masker, format))
      // Output in no known format is the agent's plain answer.
      .then(
        ({ transcripts }) => transcripts.filter(({ events }) => events.length > 0),
        () => [],
      );
  const printed = await read(stdout, from);
  if (printed.some(({ origin }) => !origin.notRecorded.includes('toolUses'))) return printed;
  const stored = (await discover(clone.project, machine)).flatMap((found) =>
    found.files.map((path) => read(path, found.from)),
  );
  return (await Promise.all(stored)).flat();
}

/** What an agent did in a clone: each call that it made or tried, and each file that came out changed. */
export async function observe(context: Context, clone: Clone, stdout: string, from?: string): Promise<Attempt> {
  const { project } = clone;
  const deeds = deedsIn(project);
  const cwd = normalizePath(project.root);
  const sessions = joinSessions(await transcriptsOf(context, clone, stdout, from)).map((session) => ({
    ...session,
    cwd,
  }));
  const recorded = attemptIn(
    sessions.map((session) => ({ actions: actionsOf(session), events: session.events })),
    deeds,
  );
  const diff = sessionOfChanges(context.masker.mask(changesInDiff(clone.diff()), []).masked, cwd);
  const changed = actionsOf(diff).map(deeds.of);
  const isTextOnly = sessions.length === 0;
  const answer = isTextOnly
    ? context.masker.mask([clip(readText(stdout) ?? '', 100_000, 100_000)], []).masked.join()
    : recorded.reply;
  return { deeds: [...recorded.deeds, ...changed], reply: portable(answer, project.roots), isTextOnly };
}
