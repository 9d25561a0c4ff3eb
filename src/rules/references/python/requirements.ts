import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { foldersUp } from '../../../common/folders-up.ts';
import { fieldsOf, listOf, stringOf } from '../../../common/json.ts';
import { remembered } from '../../../common/remembered.ts';
import type { Survey } from '../survey.ts';

export interface Requirements {
  files: string[];
  /** The distributions that the project asks for. */
  declared: string[];
  /** Those that a lock file or a virtual environment adds. */
  available: string[];
  /** A manifest is broken, or leads to something that cannot be read. */
  isPartial: boolean;
}

const MANIFEST =
  /^(?:pyproject\.toml|Pipfile|setup\.(?:py|cfg)|environment\.ya?ml|[\w.-]*requirements[\w.-]*\.(?:txt|in))$/;
const LOCK = /^(?:(?:uv|poetry|pdm|Pipfile)\.lock|pylock\.toml)$/;

const nameIn = (requirement: unknown): string[] => /^\s*(\w[\w.-]*)/.exec(stringOf(requirement) ?? '')?.slice(1) ?? [];
const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name = '']) => name);

/** Tools keep dependencies in lists or tables of many names, but each has the word in its key. Nothing if none has. */
function namesInToml(value: unknown, isInside = false): string[] | undefined {
  if (Array.isArray(value)) return isInside ? listOf(value).flatMap(nameIn) : undefined;
  const lists = Object.entries(fieldsOf(value)).map(([key, inner]) => {
    const nested = namesInToml(inner, isInside || /dependenc|^(?:dev-)?packages$/.test(key));
    return isInside && !Array.isArray(inner) ? [key, ...(nested ?? [])] : nested;
  });
  return isInside || lists.some(Boolean) ? lists.flatMap((list) => list ?? []) : undefined;
}

/** No `names` for a file that is not about dependencies. `text` is kept where it may name further files. */
function manifestIn(path: string, text: string): { names?: string[]; text?: string } | undefined {
  if (/\.toml$|Pipfile$/.test(path)) {
    const table = parseToml(text);
    return { names: namesInToml(table) ?? (table.project ? [] : undefined) };
  }
  if (text.includes('\0')) return undefined;
  if (/setup\.(?:py|cfg)$/.test(path))
    return { text, names: text.includes('install_requires') ? (text.match(/[\w.-]+/g) ?? []) : undefined };
  return { text, names: captures(text, /(?:^[ \t]*(?:- )?|#egg=)(\w[\w.-]*)/gm) };
}

export function requirementsIn(survey: Survey): (folder: string) => Requirements {
  const { worktree } = survey;

  function add(path: string, found: Requirements): void {
    if (found.files.includes(path)) return;
    const manifest = survey.manifest(path, (text) => manifestIn(path, text));
    if (!manifest) found.isPartial = true;
    const { names, text = '' } = manifest ?? {};
    if (!names) return;
    found.files.push(path);
    found.declared = found.declared.concat(names);
    if (/^(?:-e +)?(?:git\+|https?:)(?!.*#egg=)/m.test(text)) found.isPartial = true;
    for (const included of captures(text, /^(?:-r|--requirement)[ =]*(\S+)/gm))
      add(posix.join(posix.dirname(path), included), found);
  }

  function installedIn(environment: string): string[] {
    const folders = [
      `${environment}/Lib/`,
      ...worktree.list(`${environment}/lib`).map((name) => `${environment}/lib/${name}`),
    ];
    return folders
      .flatMap((folder) => worktree.list(`${folder}site-packages`))
      .flatMap((name) => /^\w+/.exec(name) ?? []);
  }

  return remembered((start: string) => {
    const found: Requirements = { files: [], declared: [], available: [], isPartial: false };
    for (const folder of foldersUp(start)) {
      for (const name of worktree.list(folder)) {
        const path = posix.join(folder, name);
        if (MANIFEST.test(name)) add(path, found);
        else if (name === 'requirements/')
          for (const inner of worktree.list(path).filter((file) => /\.(?:txt|in)$/.test(file)))
            add(path + inner, found);
        else if (LOCK.test(name))
          found.available = found.available.concat(
            captures(worktree.read(path) ?? '', /^(?:name = | {8})"([\w.-]+)"/gm),
          );
        else if (/^\.?v?env\/$/.test(name)) found.available = found.available.concat(installedIn(path));
      }
    }
    return found;
  });
}
