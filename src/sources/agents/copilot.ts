import { dirname, join } from 'node:path';
import { workspaceValue } from '../../common/copilot-workspace.ts';
import { parseJson, stringOf } from '../../common/json.ts';
import type { Finder } from '../discover.ts';
import { entriesOf, filesUnder, readText, statOf } from '../folders.ts';
import { fileInput } from '../input.ts';
import { owns } from '../project.ts';
import { workspacesOf } from './workspaces.ts';

export const findCopilotChat: Finder = async (userFolder, project, _, warn) =>
  (await workspacesOf(userFolder, project)).flatMap((folder) =>
    filesUnder(join(folder, 'chatSessions'), /\.jsonl?$/, undefined, warn),
  );

const CWD = /"cwd": ?"((?:[^"\\\n]|\\.){1,4096})"/;
/** Early clients record no folder. It shows in what the person trusted, what the model was told, or a tool's first file. */
const SIGNS = [
  /"message": ?"Folder ((?:[^"\\\n]|\\.){1,4096}?) has been added to trusted folders/,
  /Current working directory: ((?:[^"\\\n]|\\\\){1,4096})/,
  /"arguments": ?\{"path": ?"((?:\/|[A-Za-z]:)(?:[^"\\\n]|\\.){1,4096})"/,
];

function matchIn(text: string, pattern: RegExp): string | undefined {
  const escaped = pattern.exec(text)?.[1];
  return escaped && stringOf(parseJson(`"${escaped}"`));
}

function folderOf(log: string): string | undefined {
  const input = fileInput(log);
  const recorded =
    matchIn(input.head(2 ** 12), CWD) ?? workspaceValue(readText(join(dirname(log), 'workspace.yaml')) ?? '', 'cwd');
  if (recorded) return recorded;
  const start = input.head(2 ** 20);
  return [CWD, ...SIGNS].map((sign) => matchIn(start, sign)).find(Boolean);
}

export const findCopilotCli: Finder = (base, project, _, warn) =>
  entriesOf(base, warn).flatMap((entry) => {
    const log = join(base, entry.name, entry.isDirectory() ? 'events.jsonl' : '');
    try {
      const folder = log.endsWith('.jsonl') && statOf(log)?.isFile() ? folderOf(log) : undefined;
      return folder !== undefined && owns(project, folder) ? [log] : [];
    } catch (error) {
      return warn(log, error);
    }
  });
