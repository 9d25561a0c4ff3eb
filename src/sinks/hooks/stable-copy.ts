import { cpSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileError } from '../../common/errors.ts';
import { fieldsOf, parseJson, stringOf } from '../../common/json.ts';
import { draftPath, makePrivateFolder, sweepDrafts } from '../../history/private-file.ts';
import { stateFolder } from '../../history/store.ts';
import type { Machine, Project } from '../../model/project.ts';
import { readText, statOf } from '../../sources/folders.ts';
import { trustedFolders } from '../../sources/program-path.ts';

// Hooks run from a copy of steerlog in the state folder, because npx's cache and a project's node_modules come and go.

export const copyFolder = (machine: Machine): string => join(stateFolder(machine), 'app');
export const hookScript = (root: string): string => join(root, 'dist', 'hook.cjs');

const manifestIn = (root: string) => fieldsOf(parseJson(readText(join(root, 'package.json')) ?? ''));

export const versionIn = (root: string): string | undefined => stringOf(manifestIn(root).version);

export const isSameBuild = (root: string, other: string): boolean =>
  ['package.json', 'dist/hook.cjs', 'dist/steerlog.cjs'].every(
    (file) => readText(join(root, file)) === readText(join(other, file)),
  );

function installedAbove(folder: string, name: string): string | undefined {
  const candidate = join(folder, 'node_modules', name);
  if (statOf(candidate)) return realpathSync(candidate);
  return dirname(folder) === folder ? undefined : installedAbove(dirname(folder), name);
}

/** Where each package is that `root` needs at run time. Those for other platforms are not installed, and left out. */
function dependenciesOf(root: string, found = new Map<string, string>()): Map<string, string> {
  const { dependencies, optionalDependencies } = manifestIn(root);
  for (const name of Object.keys({ ...fieldsOf(dependencies), ...fieldsOf(optionalDependencies) })) {
    const folder = found.has(name) ? undefined : installedAbove(root, name);
    if (folder) dependenciesOf(folder, found.set(name, folder));
  }
  return found;
}

/** The copy is made beside its place and then swapped in, since an agent may call a hook at any moment. */
export function makeCopy(root: string, target: string): void {
  const [draft, former] = [draftPath(target), draftPath(target)];
  const copy = (from: string, to: string): void => cpSync(from, to, { recursive: true, dereference: true });
  makePrivateFolder(dirname(target));
  try {
    sweepDrafts(dirname(target));
    makePrivateFolder(draft);
    for (const part of ['dist', 'package.json']) copy(join(root, part), join(draft, part));
    for (const [name, folder] of dependenciesOf(root)) copy(folder, join(draft, 'node_modules', name));
    if (statOf(target)) renameSync(target, former);
    renameSync(draft, target);
  } catch (error) {
    throw fileError('write', target, error);
  } finally {
    for (const folder of [draft, former]) removeCopy(folder);
  }
}

export const removeCopy = (folder: string): void => rmSync(folder, { recursive: true, force: true });

/** This Node, by the name that best outlasts an upgrade: package managers link it from a folder with a version in it. */
export function stableNode(machine: Machine, project: Project): string {
  const linked = trustedFolders(machine, project)
    .filter((folder) => !/_npx|multishell|[\\/](?:tmp|xfs-|yarn--)/i.test(folder))
    .map((folder) => join(folder, 'node'))
    .find((path) => statOf(path) && realpathSync(path) === process.execPath);
  return linked ?? process.execPath;
}
