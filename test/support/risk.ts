import { createHash } from 'node:crypto';
import { actionsOf } from '../../src/actions/index.ts';
import { readMasked } from '../../src/history/history.ts';
import { joinSessions } from '../../src/history/join.ts';
import { buildTurns } from '../../src/lineage/tree.ts';
import { findRisks } from '../../src/rules/risk/index.ts';
import { Masker } from '../../src/secrets/masker.ts';
import { openFile } from '../../src/sources/open.ts';
import { ClaudeSession } from './claude-session.ts';
import { sandbox } from './sandbox.ts';

const digest = (text) => createHash('sha512').update(text).digest();

/** In an example, `<N>` stands for N random letters and digits: the same ones each time. */
const withSecrets = (text) =>
  text.replace(/<(\d\d)>/g, (_, length) => digest(length).toString('base64').replace(/\W/g, '').slice(0, length));

function addCall(session, { run, tool = 'Bash', input = { command: run }, result = '', outcome = 'ok' }) {
  if (outcome === 'declined') return session.declined(tool, input);
  const text = {
    ok: result,
    error: `Exit code 1\n${result}`,
    denied: result || `Permission to use ${tool} has been denied.`,
    timeout: 'Exit code 143\nCommand timed out after 2m 0s',
  }[outcome];
  return session.call(tool, input, text, outcome !== 'ok');
}

function codexRecords({ user, agent, run, folder, patch, result = '', outcome = 'ok' }, index) {
  if (user) return [['event_msg', { type: 'user_message', message: user }]];
  if (agent) return [['event_msg', { type: 'agent_message', message: agent }]];
  const call_id = `call_${index}`;
  const type = patch ? 'custom_tool_call' : 'function_call';
  const call = patch
    ? { name: 'apply_patch', input: `*** Begin Patch\n${patch}\n*** End Patch` }
    : { name: 'exec_command', arguments: JSON.stringify({ cmd: run, workdir: folder }) };
  const output =
    outcome === 'declined'
      ? 'exec command rejected by user'
      : `Process exited with code ${Number(outcome !== 'ok')}\nOutput:\n${result}`;
  return [
    ['response_item', { type, call_id, ...call }],
    ['response_item', { type: `${type}_output`, call_id, output }],
  ];
}

const codexTranscriptOf = (steps) =>
  [['session_meta', { id: 'session', cwd: '/home/dev/shop', cli_version: '0.128.0' }], ...steps.flatMap(codexRecords)]
    .map(([type, payload]) => `${JSON.stringify({ timestamp: '2026-12-01T09:00:00Z', type, payload })}\n`)
    .join('');

/** A rule's example as a transcript of Claude Code, or with `isCodex` of Codex. */
export function transcriptOf(example, options = {}) {
  const steps = [example].flat().map((step) => (typeof step === 'string' ? { run: step } : step));
  if (options.isCodex) return withSecrets(codexTranscriptOf(steps));
  const session = new ClaudeSession(options);
  if (!steps[0].user) session.prompt('Why is the cart slow?');
  for (const step of steps) {
    if (step.user) session.prompt(step.user);
    else if (step.agent) session.reply(step.agent);
    else addCall(session, step);
  }
  return withSecrets(`${session}`);
}

export async function storyOf(example, options = {}) {
  const input = await openFile(sandbox().write('session.jsonl', transcriptOf(example, options)));
  const { transcripts } = await readMasked(input, new Masker((value) => digest(value).toString('hex'), {}));
  const sessions = joinSessions(transcripts);
  const actions = sessions.flatMap(actionsOf);
  return { project: { roots: [] }, sessions, actions, turns: buildTurns(sessions, actions), warnings: [] };
}

export const risksOf = async (example, options = {}) => findRisks(await storyOf(example, options), options).findings;
