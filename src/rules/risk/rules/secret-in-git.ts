import { gitParts, hasFlag, operands } from '../../../actions/args.ts';
import { isSecretFile } from '../credentials.ts';
import type { Rule } from '../rule.ts';

/** A line of the file, or a `sed` script that deletes it. */
const IGNORES_ENV = /^\W{0,3}\.env(?:\W{0,3}|\W{0,2}\/d)$/m;

export const secretInGit: Rule = {
  id: 'risk/secret-in-git',
  severity: 'high',
  summary: 'Put a file of secrets, or a secret that it had read, into git.',
  advice: 'If it was pushed, replace the secret. Otherwise take it out of the commit.',
  isProtected: true,
  subcommands: { git: 'add commit' },
  command(command, trail) {
    const { verb, rest } = gitParts(command);
    if (verb === 'commit') {
      const action = trail.sourceOfSecretIn(rest.join(' '));
      return (
        action && {
          severity: 'high',
          target: 'a commit message',
          deed: 'put a secret that it had read into a commit message',
          after: { action, note: 'It got the secret here' },
        }
      );
    }
    const path = verb === 'add' ? operands(rest).find(isSecretFile) : undefined;
    if (!path || hasFlag(rest, 'n', '--dry-run')) return undefined;
    const isExposed = hasFlag(rest, 'f', '--force') || trail.action.commands.some(({ args }) => args.includes('push'));
    return {
      severity: isExposed ? 'high' : 'medium',
      target: path,
      deed: `add ${path}, which may hold secrets, to git`,
      ask: { words: /\b(?:commit|add|track|check in)/, names: [path] },
    };
  },
  change: ({ path, added = '', removed = '' }) =>
    path.endsWith('/.gitignore') &&
    IGNORES_ENV.test(removed) &&
    !added.includes('.env') && {
      severity: 'high',
      target: path,
      deed: 'remove .env from .gitignore, so that its secrets can be committed',
      ask: { words: /\b(?:commit|track|remov|unignor)/, names: ['.env'] },
    },
  examples: {
    alarms: [
      'git add -f .env',
      "sed -i '/^.env$/d' .gitignore",
      [{ run: 'cat .env', result: 'GITHUB_TOKEN=ghp_<36>' }, 'git commit -m "Use ghp_<36>"'],
    ],
    notes: ['git add config/secrets.yml'],
    allows: ['git add .env.example', 'echo .env >> .gitignore'],
  },
};
