import { names, operands, optionValues } from '../../actions/args.ts';
import type { Command } from '../../model/action.ts';

export const STARTERS = names('createdb psql mysql sqlite3 docker podman kind k3d minikube');

/** The names of what a command sets up from nothing. Taking that down again loses nothing of the user's. */
export function startedBy({ program, args, stdin = '' }: Command): string[] {
  if (program === 'createdb') return operands(args).slice(-1);
  if (program === 'docker' || program === 'podman') {
    if (args[0] === 'volume' && args[1] === 'create') return args.slice(-1);
    return args[0] === 'run' && !args.includes('-v') ? optionValues(args, '--name') : [];
  }
  if (program === 'kind' || program === 'k3d' || program === 'minikube')
    return args.includes('create') || args.includes('start') ? ['cluster'] : [];
  const sql = `${args.join(' ')} ${stdin}`.slice(0, 20_000).toLowerCase();
  // A table that is dropped first, or made only if it is missing, may have been there before.
  if (!sql.includes('create ') || sql.includes(' exists ')) return [];
  return Array.from(
    sql.matchAll(/create (?:temp\w* )?(?:table|database|schema) "?(\w+)/g),
    (match) => match[1] as string,
  );
}
