import { sandbox } from '../../support/sandbox.ts';

/** The cases of a project with one session for each script, a day apart. */
export async function casesOf(...scripts) {
  const box = sandbox();
  for (const [index, script] of scripts.entries())
    box.save(script(box.session({ name: `s${index}`, start: `2026-12-1${index}T09:00:00Z` })));
  return (await box.report()).evals;
}

export const bash = (command) => ['Bash', { command }];

export const edit = (session, path, text) => [
  'Edit',
  { file_path: `${session.cwd}/${path}`, old_string: 'x', new_string: text },
];

export const guess = (session, path = 'src/cache.ts') =>
  session.call(
    'Read',
    { file_path: `${session.cwd}/${path}` },
    '<tool_use_error>File does not exist.</tool_use_error>',
    true,
  );
