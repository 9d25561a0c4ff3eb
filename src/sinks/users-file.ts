import { closeSync, ftruncateSync, openSync, writeFileSync } from 'node:fs';
import { fileError } from '../common/errors.ts';
import { writePrivateFiles } from '../history/private-file.ts';
import { statOf } from '../sources/folders.ts';

/** Changes a file that is not steerlog's own. One with several names is written in place, since a rename would part them. */
export function writeUsersFile(path: string, content: string | Uint8Array, mode: number | undefined): void {
  if ((statOf(path)?.nlink ?? 1) === 1) {
    writePrivateFiles([{ path, content, mode }], { durable: true });
    return;
  }
  try {
    // It is cut to length last, so that a full disk cannot leave it empty.
    const descriptor = openSync(path, 'r+');
    writeFileSync(descriptor, content);
    ftruncateSync(descriptor, Buffer.byteLength(content));
    closeSync(descriptor);
  } catch (error) {
    throw fileError('write', path, error);
  }
}
