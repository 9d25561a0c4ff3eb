import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { fileError, SteerlogError } from '../common/errors.ts';
import { BLOCK_END, BLOCK_START, findBlock } from '../common/memory-block.ts';
import type { Cleared } from '../model/gate.ts';
import { writeUsersFile } from './users-file.ts';

/** A file of the user's own, in which steerlog owns one block. */
export interface InstructionFile {
  /** With links followed. */
  path: string;
  /** One character for each byte, so that what lies outside the block is kept exactly, in any encoding. */
  content: string;
  mode?: number;
}

const LARGEST = 16 << 20;

/** CLAUDE.md is often a link to AGENTS.md. But a clone can also plant one that leads to a script, or out of the project. */
function followLinks(path: string, projectRoot: string): string {
  const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  if (exists && !existsSync(path))
    throw new SteerlogError(`${path} is a link that leads nowhere. Mend it, or use --to.`);
  const known = exists ? path : dirname(path);
  const real = realpathSync(known) + path.slice(known.length);
  if (real === path || !path.startsWith(projectRoot + sep)) return real;
  const [top] = relative(realpathSync(projectRoot), real).split(sep);
  if (top !== '..' && top !== '.git' && /\.md$/i.test(real)) return real;
  throw new SteerlogError(
    `${path} is a link to ${real}, which is no Markdown file of this project. Name a file with --to.`,
  );
}

export function readInstructionFile(given: string, projectRoot: string): InstructionFile {
  try {
    const path = followLinks(given, projectRoot);
    const stat = statSync(path, { throwIfNoEntry: false });
    if (!stat) return { path, content: '' };
    if (!stat.isFile() || stat.size > LARGEST)
      throw new SteerlogError(`${path} is not a file of under 16 MB. Name another with --to.`);
    const content = readFileSync(path, 'latin1');
    if (content.includes('\0'))
      throw new SteerlogError(`${path} is UTF-16 or not text. Save it as UTF-8 and run again.`);
    return { path, content, mode: stat.mode & 0o777 };
  } catch (error) {
    throw fileError('read', given, error);
  }
}

/** The file's content with `text` as its block. Without a text, the block goes. */
export function withBlock({ path, content }: InstructionFile, text: Cleared | undefined): string {
  const found = findBlock(content);
  if (found === 'damaged')
    throw new SteerlogError(
      `${path} must have one ${BLOCK_START} line and, after it, one ${BLOCK_END}. Mend or remove them.`,
    );
  if (!found && !text) return content;
  if (found === 'open-fence') throw new SteerlogError(`${path} ends inside a code fence. Close it and run again.`);
  const newline = content.includes('\r\n') ? '\r\n' : '\n';
  const block = text
    ? Buffer.from(`${BLOCK_START}\n${text}${BLOCK_END}`.replaceAll('\n', newline)).toString('latin1')
    : '';
  if (found) return content.slice(0, found.start) + block + content.slice(found.end);
  const gap = content === '' || content.endsWith(newline.repeat(2)) ? 0 : content.endsWith('\n') ? 1 : 2;
  return content + newline.repeat(gap) + block + newline;
}

export function writeBlock(file: InstructionFile, text: Cleared | undefined, projectRoot: string): void {
  if (readInstructionFile(file.path, projectRoot).content !== file.content)
    throw new SteerlogError(`${file.path} changed after the diff was shown, so nothing was written. Run again.`);
  const content = Buffer.from(withBlock(file, text), 'latin1');
  writeUsersFile(file.path, content, file.mode ?? 0o644);
}
