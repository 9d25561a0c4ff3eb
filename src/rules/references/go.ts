import { posix } from 'node:path';
import { isInside } from '../../common/paths.ts';
import { remembered } from '../../common/remembered.ts';
import type { Import } from '../../model/import.ts';
import type { LanguageSupport } from './languages.ts';
import { nearestName } from './likeness.ts';
import type { Absence, ImportChecker } from './miss.ts';
import { hasWord } from './names.ts';
import type { Survey } from './survey.ts';

interface GoModule {
  path: string;
  name: string;
  required: string[];
}

export function go(survey: Survey): LanguageSupport {
  const { worktree } = survey;
  const moduleAt = remembered((path: string): GoModule | undefined =>
    survey.manifest(path, (text) => {
      const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
      const required = [...text.matchAll(/^[ \t]*(?:require |replace )?"?([\w.~/-]+)"? +(?:v\d|=>)/gm)].map(
        ([, other = '']) => other,
      );
      return name ? { path, name, required } : undefined;
    }),
  );

  /** The module of the folder, then the others that its `go.work` uses. */
  const modulesOf = remembered((folder: string): (GoModule | undefined)[] => {
    const used = survey
      .above(folder, 'go.work')
      .slice(0, 1)
      .flatMap((work) =>
        [...(worktree.read(work) ?? '').matchAll(/^[ \t]*(?:use )?(\.\S*)/gm)].map(([, member = '']) =>
          posix.join(posix.dirname(work), member, 'go.mod'),
        ),
      );
    return [...survey.above(folder, 'go.mod').slice(0, 1), ...used].map(moduleAt);
  });

  function missingSymbol(folder: string, files: string[], name: string): Absence | undefined {
    // What a generator writes may only be out of date, and a file that cannot be read may hold anything.
    const mayHaveIt = (path: string): boolean => {
      const code = worktree.read(path) ?? name;
      return hasWord(code, name) || code.includes('//go:generate') || code.includes('// Code generated');
    };
    if (files.some(mayHaveIt)) return undefined;
    const defined = files.flatMap(
      (path) => worktree.read(path)?.match(/(?<=^(?:func|type|var|const) )[A-Z]\w*/gm) ?? [],
    );
    const suggestion = nearestName(name, defined);
    return { kind: 'symbol', name, evidence: `${folder} does not define it.`, soughtIn: files, suggestion };
  }

  function ownPackage({ path, name }: GoModule, { specifier, names }: Import): Absence[] {
    const home = posix.dirname(path);
    const folder = posix.join(home, specifier.slice(name.length));
    const files = worktree.list(folder).flatMap((file) => (file.endsWith('.go') ? posix.join(folder, file) : []));
    if (files.length > 0) return names.flatMap((symbol) => missingSymbol(folder, files, symbol) ?? []);
    if (worktree.leadsOutside(folder)) return [];
    const near = survey.nearestPath(folder);
    const suggestion =
      near && worktree.kind(near) === 'folder' ? posix.join(name, posix.relative(`/${home}`, `/${near}`)) : undefined;
    return [
      { kind: 'module', name: specifier, evidence: `${folder} holds no Go package.`, stems: [folder], suggestion },
    ];
  }

  const check: ImportChecker = (file, item) => {
    const { specifier } = item;
    if (worktree.read(file)?.includes('//go:build ignore')) return undefined;
    const found = modulesOf(posix.dirname(file));
    const modules = found.filter((module) => module !== undefined);
    if (found.length === 0) survey.notChecked.add('Some Go imports were not checked: no go.mod lies above the code.');
    if (modules.length === 0 || modules.length < found.length) return undefined;
    const required = modules.flatMap((module) => module.required);
    const [own] = modules.filter(({ name }) => isInside(name, specifier)).sort((a, b) => b.name.length - a.name.length);
    // Which packages a required module has is known only to the module cache, outside the project.
    if (required.some((name) => isInside(name, specifier) && name.length > (own?.name.length ?? 0))) return undefined;
    if (own) return ownPackage(own, item);
    if (!specifier.split('/')[0]?.includes('.')) return undefined;
    const soughtIn = modules.map(({ path }) => path);
    const name = specifier.split('/', 3).join('/');
    return [
      {
        kind: 'package',
        name,
        evidence: `${soughtIn[0]} requires no module that provides it.`,
        soughtIn,
        suggestion: nearestName(posix.basename(name), required),
      },
    ];
  };

  return {
    declared: (folder) => modulesOf(folder).flatMap((module) => module?.required ?? []),
    checker: async () => check,
  };
}
