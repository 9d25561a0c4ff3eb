import { posix } from 'node:path';
import { unique } from '../../../common/collections.ts';
import { foldersUp } from '../../../common/folders-up.ts';
import { remembered } from '../../../common/remembered.ts';
import { barePython, pythonImports } from '../../../formats/imports/python.ts';
import type { LanguageSupport } from '../languages.ts';
import { nearestName } from '../likeness.ts';
import type { Absence, ImportChecker } from '../miss.ts';
import { hasWord, stemOf } from '../names.ts';
import type { Survey } from '../survey.ts';
import { provides } from './distributions.ts';
import { requirementsIn } from './requirements.ts';
import { STANDARD_LIBRARY } from './standard-library.ts';

/** A module that makes names as it runs may have any. */
const DYNAMIC = /^def __getattr__|\b(?:globals|locals|vars)\(\)|sys\.modules|\bexec\(|__path__/m;

/** These are what runs the code, and are often installed beside a project and not by it. */
const TOOLS = new Set(['pytest', 'setuptools', 'pkg_resources', 'pip', 'nox']);

/** The code outside of function and class bodies, with only the names of their headers. */
function topLevelOf(code: string): string {
  let bodyIndent = Number.POSITIVE_INFINITY;
  return code
    .split('\n')
    .map((line) => {
      const indent = line.search(/[^\s)]/);
      if (indent < 0 || indent > bodyIndent) return /^\s*global /.test(line) ? line : '';
      const header = /^\s*(?:async )?(?:def|class) \w+/.exec(line)?.[0];
      bodyIndent = header ? indent : Number.POSITIVE_INFINITY;
      return header ?? line;
    })
    .join('\n');
}

export function python(survey: Survey): LanguageSupport {
  const { worktree } = survey;
  const requirementsAbove = requirementsIn(survey);
  const modulesIn = (folder: string): string[] =>
    worktree.list(folder).flatMap((name) => /^\w+(?=\/$|\.(?:py[ix]?|(?:[\w-]+\.)?(?:so|pyd))$)/.exec(name) ?? []);
  const isModule = (stem: string): boolean =>
    modulesIn(posix.dirname(stem)).includes(posix.basename(stem)) ||
    worktree.leadsOutside(stem) ||
    worktree.kind(stem) === 'folder';
  const codeOf = remembered((path: string) => barePython(worktree.read(path) ?? ''));
  const importsOf = remembered((path: string) => pythonImports(worktree.read(path) ?? ''));

  /** The places that a specifier may mean, where its first part is the project's own. */
  function placesOf(file: string, specifier: string): string[] {
    const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(specifier) ?? [];
    const [inner, top = ''] = [rest.replaceAll('.', '/'), rest.split('.')[0]];
    if (dots) return [posix.join(posix.dirname(file), '../'.repeat(dots.length - 1), inner).replace(/(?<=.)\/$/, '')];
    const roots = foldersUp(posix.dirname(file)).flatMap((folder) => [folder, posix.join(folder, 'src')]);
    return unique(roots.filter((root) => isModule(posix.join(root, top))).map((root) => posix.join(root, inner)));
  }

  /** Follows `from x import *`. Gives the files that lack the name, or nothing if one has it or may have. */
  function filesLacking(stem: string, name: string, seen: string[] = []): string[] | undefined {
    const file = [`${stem}/__init__.py`, `${stem}.py`].find(worktree.exists);
    if (isModule(`${stem}/${name}`) || !file) return undefined;
    if (seen.includes(file)) return seen;
    if (DYNAMIC.test(codeOf(file)) || hasWord(topLevelOf(codeOf(file)), name)) return undefined;
    let lacking: string[] | undefined = [...seen, file];
    for (const { specifier } of importsOf(file).filter(({ names }) => names.includes('*'))) {
      const source = placesOf(file, specifier).find(isModule);
      lacking = lacking && source ? filesLacking(source, name, lacking) : undefined;
    }
    return lacking;
  }

  function missingSymbols(stems: string[], names: string[]): Absence[] {
    return names.flatMap((name): Absence[] => {
      const lacking =
        name === '*' || name.startsWith('__') ? [undefined] : stems.map((stem) => filesLacking(stem, name));
      if (lacking.includes(undefined)) return [];
      const soughtIn = lacking.flatMap((files) => files ?? []);
      const defined = soughtIn.flatMap(
        (path) => codeOf(path).match(/(?<=^(?:def |async def |class ))\w+|^\w+(?= *[:=])/gm) ?? [],
      );
      const submodules = stems.map((stem) => `${stem}/${name}`);
      return [
        {
          kind: 'symbol',
          name,
          evidence: `${soughtIn[0]} does not define it.`,
          soughtIn,
          stems: submodules,
          suggestion: nearestName(name, defined),
        },
      ];
    });
  }

  function undeclared(file: string, top: string): Absence[] | undefined {
    const { files, declared, available, isPartial } = requirementsAbove(posix.dirname(file));
    if (declared.some((name) => provides(name, top))) return [];
    if (TOOLS.has(top)) return undefined;
    if (files.length === 0 && !isPartial)
      survey.notChecked.add(
        'Some Python packages were not checked: no manifest lies above the code that imports them.',
      );
    const hasOwnSources = /sys\.path|^# \/\/\/ script/m.test(worktree.read(file) ?? '');
    if (files.length === 0 || isPartial || hasOwnSources || available.some((name) => provides(name, top)))
      return undefined;
    // Tests and tools put other folders of the project on the path.
    if (survey.paths().some((path) => path.endsWith(`/${top}.py`) || path.endsWith(`/${top}/__init__.py`)))
      return undefined;
    const suggestion = nearestName(top, declared);
    return [
      {
        kind: 'package',
        name: top,
        evidence: `${files[0]} declares no package that provides it.`,
        soughtIn: files,
        stems: [top],
        suggestion,
      },
    ];
  }

  const check: ImportChecker = (file, { specifier, names, qualifier }) => {
    const top = specifier.split('.')[0] as string;
    if (top[0] === '_' || STANDARD_LIBRARY.has(top)) return [];
    const written = importsOf(file).filter((item) => item.specifier === specifier);
    if (written.length > 0 && written.every(({ optional }) => optional)) return undefined;
    const places = placesOf(file, specifier);
    if (places.length === 0) return undeclared(file, top);
    // A folder of the project may share its name with a package, as `alembic/` and `redis.py` often do.
    if (top && requirementsAbove(posix.dirname(file)).declared.some((name) => provides(name, top))) return [];
    const found = places.filter(isModule);
    // A package may bind the name of its submodule to something else, as with `from .settings import settings`.
    const isRebound = (stem: string): boolean =>
      hasWord(codeOf(`${posix.dirname(stem)}/__init__.py`), posix.basename(stem));
    if (qualifier && found.some(isRebound)) return undefined;
    if (found.length > 0) return missingSymbols(found, names);
    const [place = ''] = places;
    // Inside a package, an absolute import does not mean the neighbour of that name.
    const isInPackage = (path: string): boolean => worktree.exists(`${path.slice(0, -specifier.length)}__init__.py`);
    if (worktree.relative(place) === undefined || (top && places.every(isInPackage))) return undefined;
    const near = nearestName(stemOf(place), modulesIn(posix.dirname(place)));
    const suggestion = near && specifier.replace(/\w+$/, near);
    return [
      {
        kind: 'module',
        name: specifier,
        evidence: `There is no ${place}.py, and no such package.`,
        stems: places,
        suggestion,
      },
    ];
  };

  return { declared: (folder) => requirementsAbove(folder).declared, checker: async () => check };
}
