import { expect, test } from 'vitest';
import { actionsOf } from '../../src/actions/index.ts';
import { buildTurns } from '../../src/lineage/tree.ts';
import { nodesOf } from '../../src/report/nodes.ts';
import { Meter } from '../../src/report/usage.ts';

function nodeAfter(events, notRecorded = []) {
  const session = {
    cwd: '/shop',
    origin: { notRecorded, shellKeeps: {} },
    events: [{ kind: 'prompt', id: 'p', text: 'Add an export' }, ...events],
  };
  return nodesOf({ roots: ['/shop'] }, session, buildTurns([session], actionsOf(session)), new Meter())[0];
}

test('an edit without a result touched its file only if the source never records results', () => {
  const edit = { kind: 'call', verb: 'edit', outcome: 'unknown', changes: [{ path: '/shop/a.ts', op: 'write' }] };
  expect(nodeAfter([edit], ['toolResults']).filesTouched).toEqual(['a.ts']);
  expect(nodeAfter([edit]).filesTouched).toEqual([]);
});

test("a node's reply is the agent's, not a subagent's that ended later", () => {
  const replies = [
    { kind: 'reply', text: 'Added.' },
    { kind: 'reply', text: 'Found 3 callers.', subagent: true },
  ];
  expect(nodeAfter(replies).reply).toBe('Added.');
});

test('a reply names the model where no usage does', () => {
  expect(nodeAfter([{ kind: 'reply', text: 'Added.', model: 'gpt-4o' }]).model).toBe('gpt-4o');
});

test('a fetch shows its address', () => {
  const fetch = { kind: 'call', verb: 'fetch', tool: 'WebFetch', outcome: 'ok', url: 'https://example.com/docs' };
  expect(nodeAfter([fetch]).actions[0].url).toBe('https://example.com/docs');
});
