import { spawnSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.ts';

const GIB = 2 ** 30;

/** Runs with 1.5 GiB of memory and 20 s of CPU time, where each input is far larger than that memory. */
function runCapped(box, file) {
  const capped = ['-c', `ulimit -d ${1.5 * 2 ** 20} -t 20; exec "$@"`, 'bash', process.execPath, CLI, '--file', file];
  return spawnSync('/bin/bash', capped, { cwd: box.project, env: { HOME: box.home }, encoding: 'utf8' });
}

/** A file that starts with this text. The rest takes no room on the disk. */
function huge(box, name, start) {
  const file = box.write(name, start);
  truncateSync(file, 3 * GIB);
  return file;
}

/** A Zstandard frame: the text as it is, then 3 GiB in blocks of one repeated byte. */
function zstdBomb(text) {
  const header = (size, type, isLast) => {
    const bytes = Buffer.alloc(3);
    bytes.writeUIntLE(size * 8 + type * 2 + Number(isLast), 0, 3);
    return bytes;
  };
  const count = (3 * GIB) / 2 ** 17;
  const runs = Array.from({ length: count }, (_, index) => [header(2 ** 17, 1, index === count - 1), Buffer.from('a')]);
  const frame = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]);
  return Buffer.concat([frame, header(Buffer.byteLength(text), 0, false), Buffer.from(text), ...runs.flat()]);
}

test.each([
  ['a line', (box, start) => huge(box, 'a.jsonl', start), /a\.jsonl:3 .*limit of 256 MiB/],
  ['a packed line', (box, start) => box.write('a.jsonl.zst', zstdBomb(start)), /a\.jsonl\.zst:3 .*limit of 256 MiB/],
  [
    'a text that is read whole',
    (box) => huge(box, 'chat.md', '# aider chat started at 2026-01-01 10:00:00\n\n#### Add a cart\n'),
    /chat\.md .*limit of 500 MiB/,
  ],
  ['a file of no format', (box) => huge(box, 'a.json', '{"a":"'), /a\.json is in no format/],
])('%s of 3 GiB is refused by name, under a cap on memory', (_, make, message) => {
  const box = sandbox();
  const file = make(box, `${box.session().prompt('Add a cart').reply('Done.')}`);
  expect(runCapped(box, file)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
