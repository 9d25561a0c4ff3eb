import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileError, SteerlogError } from '../common/errors.ts';
import type { Config } from '../model/config.ts';
import { isPlainFile, statOf } from './folders.ts';

const LARGEST = 1 << 20;

function textOf(path: string): string {
  if ((statOf(path)?.size ?? 0) > LARGEST)
    throw new SteerlogError(`${path} is larger than 1 MB, which is too large for settings.`);
  try {
    const bytes = readFileSync(path);
    // Windows PowerShell writes UTF-16.
    return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  } catch (error) {
    throw fileError('read', path, error);
  }
}

/** A project's `steerlog.json`, and its `.sessiontrail.json` or the file named in that one's place. */
export async function loadConfig(root: string, named?: string): Promise<Config | undefined> {
  const found = ['steerlog.json', ...(named ? [] : ['.sessiontrail.json'])]
    .map((name) => join(root, name))
    .filter((path) => statOf(path));
  const link = found.find((path) => !isPlainFile(path));
  if (link)
    throw new SteerlogError(
      `${link} is a link or a folder, and steerlog reads settings from plain files only. Put the file itself there.`,
    );
  const paths = new Set(named ? [...found, named] : found);
  if (paths.size === 0) return undefined;
  const { addSettings } = await import('./config-text.ts');
  const files = Array.from(paths, (path) => ({ path, text: textOf(path) }));
  const config: Config = { files, rules: [], allow: { mcpServers: [], hosts: [], commands: [] } };
  for (const { path, text } of files) addSettings(config, path, text);
  return config;
}
