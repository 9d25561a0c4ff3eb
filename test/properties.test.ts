import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EXAMPLE_SESSIONS } from '../scripts/example-sessions.ts';
import { renderBundle } from '../src/commands/bundle.ts';
import { openContext } from '../src/commands/context.ts';
import { EXPORT_TARGETS } from '../src/commands/export-targets.ts';
import { reportOn } from '../src/commands/pipeline.ts';
import { NONE } from '../src/common/collections.ts';
import { readMasked } from '../src/history/history.ts';
import { joinSessions } from '../src/history/join.ts';
import { schemas } from '../src/model/report/schemas.ts';
import { whole } from '../src/render/pieces.ts';
import { bytesInput } from '../src/sources/input.ts';
import { talk, WRITERS } from './support/agent-files.ts';
import { fakeSecret, leaks } from './support/fake-secrets.ts';
import { sandbox } from './support/sandbox.ts';

// FUZZ_RUNS=20000 FUZZ_SEED=7 makes a long run of these.
const settings = (runs) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? runs),
});
const timeout = process.env.FUZZ_RUNS ? 0 : undefined;

function recorded(name) {
  const folder = join('test/fixtures/recorded', name);
  return readFileSync(
    join(
      folder,
      readdirSync(folder).find((file) => file.endsWith('.jsonl')),
    ),
    'utf8',
  );
}

const SAMPLES = {
  ...Object.fromEntries(Object.entries(WRITERS).map(([name, write]) => [name, write(talk())])),
  ...Object.fromEntries(Object.entries(EXAMPLE_SESSIONS).map(([name, session]) => [name, `${session}`])),
  ...Object.fromEntries(
    ['claude-plan-question', 'claude-queued', 'codex-basic', 'codex-0.128-backtrack'].map((name) => [
      name,
      recorded(name),
    ]),
  ),
};

const ajv = new Ajv({ strict: false });
const validators = Object.entries(schemas).map(([name, schema]) => [
  name,
  ajv.compile(JSON.parse(JSON.stringify(schema))),
]);

/** The whole pipeline on one input. Nothing comes back if the input is refused with a clear error. */
async function outputsOf(box, text) {
  const context = openContext({ quiet: true }, box.machine);
  const read = await readMasked(bytesInput('input', Buffer.from(text)), context.masker).catch((error) => {
    if (error.name !== 'SteerlogError') throw error;
  });
  if (!read) return undefined;
  const stored = JSON.stringify(read);
  const sessions = joinSessions(read.transcripts);
  context.gate.learn(sessions, read.secrets);
  const report = context.gate.redact(
    await reportOn(context, { sessions: structuredClone(sessions), warnings: read.warnings }),
  );
  expect(NONE).toEqual([]);
  return {
    stored,
    sessions,
    report,
    bundle: Object.fromEntries(
      Object.entries(renderBundle(context, report)).map(([name, text]) => [name, whole(text)]),
    ),
  };
}

/** Every JSON string of a text, keys too; in plain text, every line. */
const stringsIn = (text) => [...text.matchAll(/^\s*[[{]/.test(text) ? /"(?:[^"\\]|\\.)*(?=")|"/g : /.+/g)];

const JUNK = [
  'null',
  '-1',
  '1e999',
  '""',
  '[]',
  '{}',
  'true',
  '"__proto__"',
  '[[null]]',
  '{"length":1e9}',
  '"\\ud800"',
  '"+275760-09-13T00:00:00Z"',
];
const VALUE = /(?<=": ?)(?:"(?:[^"\\]|\\.)*"|[\d.]+|null|true|false)/g;

const mutation = fc.tuple(fc.nat(5), fc.nat(), fc.nat(), fc.string({ unit: 'binary', maxLength: 6 }));

function mutated(text, [kind, a, b, noise]) {
  const lines = text.split('\n');
  const [line, other] = [a % lines.length, b % lines.length];
  const at = a % (text.length + 1);
  if (kind === 0) return lines.toSpliced(line, 1).join('\n');
  if (kind === 1) return lines.toSpliced(line, 0, lines[other]).join('\n');
  if (kind === 2) return text.slice(0, at) + noise + text.slice(at + (b % 40));
  const values = [...text.matchAll(VALUE)];
  if (values.length === 0) return text.slice(0, at);
  const { 0: old, index } = values[a % values.length];
  return (
    text.slice(0, index) +
    (kind === 3 ? values[b % values.length][0] : JUNK[b % JUNK.length]) +
    text.slice(index + old.length)
  );
}

describe.each(Object.entries(SAMPLES))('%s', (_, sample) => {
  test('mutated, it gives a tree that loses no prompt and has no cycle, and artifacts that meet their schemas', {
    timeout,
  }, async () => {
    const box = sandbox();
    const check = async (mutations) => {
      const outputs = await outputsOf(box, mutations.reduce(mutated, sample));
      if (!outputs) return;
      const { sessions, report, bundle } = outputs;
      expect(report.stats.rawPrompts).toBe(
        sessions.flatMap(({ events }) => events).filter(({ kind }) => kind === 'prompt').length,
      );
      const parents = new Map(report.nodes.map(({ id, parentId }) => [id, parentId]));
      for (const { id } of report.nodes) {
        let steps = 0;
        for (let at = id; at !== null; at = parents.get(at)) expect(++steps).toBeLessThanOrEqual(parents.size);
      }
      for (const [name, validate] of validators) {
        const documents = name === 'evals' ? bundle['evals.jsonl'].split('\n') : [bundle[`${name}.json`]];
        for (const document of documents.filter(Boolean))
          expect(validate(JSON.parse(document)) || validate.errors).toBe(true);
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(mutation, { minLength: 1, maxLength: 6 }), check), settings(25));
  });

  test('a secret in any of its strings reaches neither the history nor an artifact', { timeout }, async () => {
    const box = sandbox();
    const strings = stringsIn(sample);
    const template = fc.constantFrom('ghp_<36>', 'DB_PASSWORD=Tr<12>9', 'postgres://app:<14>@db/shop');
    const check = async (places, shape, padding) => {
      const secret = fakeSecret(shape);
      const ends = places
        .map((place) => strings[place])
        .filter(([text]) => text !== '"')
        .map(({ 0: text, index }) => index + text.length);
      const planted = ends
        .sort((a, b) => b - a)
        .reduce(
          (text, end) => `${text.slice(0, end)} ${'word '.repeat(padding)}${secret.text} ${text.slice(end)}`,
          sample,
        );
      const outputs = await outputsOf(box, planted);
      expect(leaks(secret, outputs ? outputs.stored + Object.values(outputs.bundle).join() : '')).toBe(false);
    };
    const places = fc.uniqueArray(fc.nat(strings.length - 1), { minLength: 3, maxLength: 12 });
    await fc.assert(fc.asyncProperty(places, template, fc.nat(200), check), settings(25));
  });
});

test('no command shows or stores a secret, wherever a session holds it', async () => {
  const box = sandbox();
  const secret = fakeSecret('ghp_<36>');
  const FREE_TEXT = /^(?:text|content|command|file_path|old_string|new_string|gitBranch|model|version)$/;
  for (const session of Object.values(EXAMPLE_SESSIONS)) {
    const plant = (key, value) =>
      FREE_TEXT.test(key) && typeof value === 'string' ? `${value} ${secret.text}` : value;
    const text = session.records.map((record) => `${JSON.stringify(record, plant)}\n`).join('');
    box.save({ cwd: box.project, id: session.id, toString: () => text.replaceAll(session.cwd, box.project) });
  }
  const transcripts = Object.keys(box.files());
  const commands = [
    '--report --handoff --security --analysis --json --graph',
    '--each',
    'sessions --json',
    'show node_001',
    'commands --json',
    'doctor',
    'eval list',
    'eval check',
    'memory apply --yes',
    ...['text', 'markdown', 'json', 'github', 'sarif'].map((format) => `audit --strict --format ${format}`),
    ...EXPORT_TARGETS.map(({ name }) => `export --to ${name}`),
  ];
  for (const command of commands) {
    const { code, stdout, stderr } = await box.run(command.split(' '));
    expect({ command, ran: code === 0 || command === 'eval check', leaked: leaks(secret, stdout + stderr) }).toEqual({
      command,
      ran: true,
      leaked: false,
    });
  }
  const leaking = Object.entries(box.files()).filter(([, text]) => leaks(secret, text));
  expect(leaking.map(([path]) => path)).toEqual(transcripts);
});
