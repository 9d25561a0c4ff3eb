import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rewriteLog } from '../../src/history/command-log.ts';
import { sandbox } from '../support/sandbox.ts';

/** Rewrites a log to leave out `gone`. Others act while it first edits the text. */
function rewritten(text, meanwhile) {
  const box = sandbox();
  const file = box.write('session.log', text);
  const waiting = [meanwhile];
  rewriteLog(file, (read) => {
    waiting.pop()?.(file);
    return read.replace(/^gone.*\n?/gm, '');
  });
  return Object.values(box.files('.'));
}

test("a log that another run rewrites meanwhile keeps that run's change and what a hook adds after it", () => {
  const logs = rewritten('gone\nerased\nkept\n', (file) => {
    rewriteLog(file, (text) => text.replace('erased\n', ''));
    appendFileSync(file, 'added\n');
  });
  expect(logs).toEqual(['kept\nadded\n']);
});

test('a line that a hook is in the middle of is kept or left out whole', () => {
  for (const [start, log] of [
    ['make', 'make all\n'],
    ['gone', ''],
  ])
    expect(rewritten(`gone\n${start}`, (file) => appendFileSync(file, ' all\n'))).toEqual([log]);
});

test('a last line that was torn is rewritten too', () => {
  expect(rewritten('kept\ngone', () => {})).toEqual(['kept\n']);
});
