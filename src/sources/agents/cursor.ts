import type { Dirent } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../../common/collections.ts';
import { foldersUp } from '../../common/folders-up.ts';
import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { hasTable, jsonAtKey } from '../../common/store.ts';
import type { Query } from '../../model/format.ts';
import type { Project } from '../../model/project.ts';
import type { Finder, Warn } from '../discover.ts';
import { entriesOf, filesUnder, readText, statOf } from '../folders.ts';
import { owns } from '../project.ts';
import { openStore } from '../sqlite.ts';
import { workspacesOf } from './workspaces.ts';

const slugOf = (path: string): string =>
  path
    .replace(/[^a-zA-Z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase();

/** Whether a slug names this folder or one below it. It cannot be reversed: `shop/admin` and `shop-admin` share one. */
function namesFolderIn(project: Project, folder: string, slug: string): boolean {
  const own = slugOf(folder);
  if (slug === own) return owns(project, folder);
  if (!slug.startsWith(`${own}-`)) return false;
  return entriesOf(folder).some(
    (entry) => entry.isDirectory() && namesFolderIn(project, join(folder, entry.name), slug),
  );
}

/** The names in a path that its slug cannot tell from a neighbour's, such as two in another script. */
const ambiguousNames = (root: string): string[] =>
  foldersUp(root).flatMap((folder) => {
    const name = basename(folder);
    const isNamesake = (other: Dirent): boolean =>
      other.name !== name &&
      slugOf(other.name) === slugOf(name) &&
      statOf(join(dirname(folder), other.name, root.slice(folder.length)))?.isDirectory() === true;
    return /[^ -~]/.test(name) && entriesOf(dirname(folder)).some(isNamesake) ? [name] : [];
  });

function findTranscripts(base: string, project: Project, warn: Warn): string[] {
  return entriesOf(base, warn).flatMap(({ name }) => {
    const root = project.roots.find((candidate) => namesFolderIn(project, candidate, slugOf(name)));
    if (root === undefined && !project.everywhere) return [];
    const files = filesUnder(join(base, name, 'agent-transcripts'), /\.(?:jsonl|txt)$/, undefined, warn);
    // A transcript records no folder, so then it has to name ours.
    const wanted = root === undefined ? [] : ambiguousNames(root).filter((part) => !name.includes(part));
    return wanted.length === 0 ? files : files.filter((file) => wanted.every((part) => readText(file)?.includes(part)));
  });
}

// `ItemTable` also holds the login token, so only named keys are ever selected.
const itemAt = (query: Query, key: string): Fields => jsonAtKey(query, 'ItemTable', key);
const composersIn = (list: Fields): Fields[] => listOf(list.allComposers).map(fieldsOf);

/** Newer versions list all conversations in the global store, each with its workspace. */
function listedGlobally(query: Query, project: Project, workspaceIds: string[]): unknown[] {
  const listed = composersIn(itemAt(query, 'composer.composerHeaders')).filter(({ workspaceIdentifier }) => {
    const { id, uri } = fieldsOf(workspaceIdentifier);
    const folder = stringOf(fieldsOf(uri).fsPath ?? fieldsOf(uri).path);
    return folder === undefined ? workspaceIds.includes(id as string) : owns(project, folder);
  });
  const inTable = hasTable(query, 'composerHeaders', 'composerId', 'workspaceId')
    ? workspaceIds.flatMap((id) => query('SELECT composerId FROM composerHeaders WHERE workspaceId = ?', id))
    : [];
  return [...listed, ...inTable].map(({ composerId }) => composerId);
}

async function findInStores(userFolder: string, project: Project, warn: Warn): Promise<string[]> {
  const workspaces = await workspacesOf(userFolder, project);
  const sources: string[] = [];
  let ids: unknown[] = [];
  for (const path of workspaces.map((folder) => join(folder, 'state.vscdb')).filter(statOf)) {
    try {
      (await openStore(path)).read((query) => {
        ids = ids.concat(composersIn(itemAt(query, 'composer.composerData')).map(({ composerId }) => composerId));
        if (itemAt(query, 'workbench.panel.aichat.view.aichat.chatdata').tabs) sources.push(path);
      });
    } catch (error) {
      warn(path, error);
    }
  }
  const global = join(userFolder, 'globalStorage', 'state.vscdb');
  if (!statOf(global)) return sources;
  const workspaceIds = workspaces.map((folder) => basename(folder));
  try {
    ids = ids.concat((await openStore(global)).read((query) => listedGlobally(query, project, workspaceIds)));
  } catch (error) {
    return sources.concat(warn(global, error));
  }
  return [...sources, ...unique(ids).flatMap((id) => (typeof id === 'string' ? [`${global}#${id}`] : []))];
}

export const findCursor: Finder = (place, project, _, warn) =>
  basename(place) === 'projects' ? findTranscripts(place, project, warn) : findInStores(place, project, warn);
