import { printedBy } from './printed.ts';
import { copyOf, type Place, type Scope } from './scope.ts';

// What pipes, `&&`, `||` and redirects mean for the commands that they join, however those were parsed.

type Walk<Part> = (part: Part, scope: Scope, place: Place) => void;

export function walkPipe<Part>(parts: readonly Part[], scope: Scope, outer: Place, walk: Walk<Part>): void {
  const { script, cwd } = scope;
  let pipedFrom: Place['pipedFrom'];
  for (let index = 0; index < parts.length; index++) {
    const place = copyOf(outer);
    if (index < parts.length - 1) place.captured = true;
    if (index > 0) {
      place.pipedFrom = pipedFrom;
      place.stdin = pipedFrom && printedBy(pipedFrom);
    }
    const before = script.commands.length;
    walk(parts[index] as Part, scope, place);
    pipedFrom = script.commands.length > before ? script.commands.at(-1) : undefined;
    // Each part of a pipe is a process of its own.
    if (parts.length > 1) scope.cwd = cwd;
  }
}

/** `operators` holds the `&&` or `||` after each part but the last. */
export function walkChain<Part>(
  parts: readonly Part[],
  operators: readonly string[],
  scope: Scope,
  outer: Place,
  walk: Walk<Part>,
): void {
  const lastOr = operators.lastIndexOf('||');
  let { conditional } = outer;
  for (let index = 0; index < parts.length; index++) {
    const place = copyOf(outer);
    if (index <= lastOr) place.guarded = true;
    place.conditional = conditional;
    walk(parts[index] as Part, scope, place);
    const last = scope.script.commands.at(-1)?.program;
    if (operators[index] === '||' || last === 'test' || last === '[') conditional = true;
  }
}

/** Changes `place`, which must be the command's own copy. `isErrors` is for `2>`. */
export function addRedirect(place: Place, operator: string, target: string, isErrors: boolean): void {
  const isDiscarded = target === '/dev/null';
  const joinsDiscarded = isErrors && target === '1' && place.redirects?.at(-1)?.target === '/dev/null';
  if (joinsDiscarded || (isDiscarded && (isErrors || operator[0] === '&'))) place.guarded = true;
  if (!isErrors && operator[0] !== '<' && operator !== '>&') place.captured = true;
  const redirect = { operator, target };
  place.redirects = place.redirects ? [...place.redirects, redirect] : [redirect];
}
