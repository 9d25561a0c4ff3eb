import { createPublicKey } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { groupBy } from '../../common/collections.ts';
import { EXIT, SteerlogError } from '../../common/errors.ts';
import { fieldsOf, parseJson, stringOf } from '../../common/json.ts';
import { plural } from '../../common/text.ts';
import { loadSigners } from '../../history/signers.ts';
import type { Checked, State, Verification } from '../../model/verification.ts';
import { json } from '../../render/escape.ts';
import { renderVerification } from '../../render/verification.ts';
import { print } from '../../sinks/terminal.ts';
import { sha256OfFile } from '../../sources/digest.ts';
import { discover } from '../../sources/discover.ts';
import { filesUnder, readText, statOf } from '../../sources/folders.ts';
import { outputPath } from '../bundle.ts';
import { type Context, openContext } from '../context.ts';
import { DIR_OPTION } from '../dir-option.ts';
import { ENVELOPE_FILE, keyId, type Resource, readKey, unseal } from './envelope.ts';

interface Options {
  key?: string;
  dir?: string;
  transcripts?: string;
  strict?: boolean;
  json?: boolean;
}

/** From best to worst. */
const STATES: State[] = ['unchanged', 'grown', 'changed', 'missing'];

async function stateOf(path: string | undefined, { digest, annotations: { bytes } }: Resource): Promise<State> {
  const stat = path === undefined ? undefined : statOf(path);
  if (path === undefined || !stat?.isFile()) return 'missing';
  if (stat.size < bytes || (await sha256OfFile(path, bytes)) !== digest.sha256) return 'changed';
  return stat.size > bytes ? 'grown' : 'unchanged';
}

/** A signed name has passed the gate, and a transcript may have been archived or handed over, so it is sought by its file name too. */
async function checkTranscripts(
  { project, machine, gate }: Context,
  resources: Resource[],
  folder?: string,
): Promise<Checked[]> {
  const known = folder
    ? filesUnder(resolve(machine.cwd, folder), /./)
    : (await discover(project, machine)).flatMap(({ files }) => files);
  const byName = groupBy(known, (path) => basename(path));
  const checked: Checked[] = [];
  for (const resource of resources) {
    const { name } = resource;
    const direct = folder ? '' : name.replace(/^~(?=[\\/])/, machine.home);
    const namesakes = byName.get(name.split(/[\\/]/).at(-1) ?? '') ?? [];
    const exact = statOf(direct) ? direct : namesakes.find((path) => gate.redact(path) === name);
    const states = await Promise.all((exact ? [exact] : namesakes).map((path) => stateOf(path, resource)));
    checked.push({ kind: 'transcript', name, state: STATES.find((state) => states.includes(state)) ?? 'missing' });
  }
  return checked;
}

/** Only a hint at the cause: whoever changes a file can change its date too. */
function rerunTime(folder: string, signedAt: unknown): string | undefined {
  const { project } = fieldsOf(parseJson(readText(join(folder, 'tree.json')) ?? ''));
  const writtenAt = new Date(stringOf(fieldsOf(project).generatedAt) ?? '').toJSON();
  return writtenAt && Date.parse(writtenAt) !== Date.parse(String(signedAt)) ? writtenAt : undefined;
}

async function verify(place: string | undefined, options: Options): Promise<void> {
  const context = openContext(options);
  const { machine, gate } = context;
  const given = place === undefined ? outputPath(context) : resolve(machine.cwd, place);
  const file = statOf(given)?.isFile() ? given : join(given, ENVELOPE_FILE);
  const text = readText(file);
  if (!statOf(file)) throw new SteerlogError(`${file} does not exist. \`steerlog --sign KEY\` writes it.`);
  if (text === undefined) throw new SteerlogError(`${file} cannot be read. Check its owner, mode and size.`);
  const keys = options.key
    ? [readKey(resolve(machine.cwd, options.key), 'public')]
    : loadSigners(machine).map((pem) => createPublicKey(pem));
  if (options.transcripts !== undefined && !statOf(resolve(machine.cwd, options.transcripts))?.isDirectory())
    throw new SteerlogError(`${options.transcripts} is not a folder. Check --transcripts.`, EXIT.usage);
  const opened = unseal(file, text, keys);
  if (!opened) {
    const cause = options.key
      ? 'another key signed it'
      : "it was signed by no key that you have signed with. Name the signer's public key with --key";
    throw new SteerlogError(`The signature of ${file} does not hold: the file was changed, or ${cause}.`);
  }
  const { subject, predicate } = opened.statement;
  const files: Checked[] = [];
  for (const resource of subject)
    files.push({
      kind: 'artifact',
      name: resource.name,
      state: await stateOf(resolve(dirname(file), resource.name), resource),
    });
  for (const checked of await checkTranscripts(context, predicate.transcripts, options.transcripts))
    files.push(checked);
  // Agents delete their transcripts, and a reviewer seldom has them.
  const isExcused = ({ kind, state }: Checked): boolean =>
    kind === 'transcript' && state === 'missing' && !options.strict;
  const isIntact = files.every((checked) => checked.state === 'unchanged' || isExcused(checked));
  const result = gate.redact<Verification>({
    verified: isIntact,
    key: keyId(opened.key),
    generatedAt: predicate.generatedAt,
    files,
    notOnDisk: predicate.notOnDisk,
  });
  print(gate.clear('The result', options.json ? json(result) : renderVerification(result)));
  const rerunAt = rerunTime(dirname(file), predicate.generatedAt);
  if (!isIntact && rerunAt !== undefined)
    context.note(
      `tree.json says that it is from another run (${rerunAt}) than the signed one (${predicate.generatedAt}). ` +
        "Each run rewrites these files, also a hook's. Sign again, into an --out-dir that you keep.",
    );
  if (predicate.notOnDisk.length > 0)
    context.note(
      `The signature covers no digest of ${plural(predicate.notOnDisk.length, 'source')} that was not on disk.`,
    );
  if (!isIntact) process.exitCode = EXIT.error;
}

export function define(command: Command): void {
  command
    .argument('[path]', `${ENVELOPE_FILE}, or its folder (default: .steerlog)`)
    .option('--key <file>', "the signer's public key (default: those that you have signed with)")
    .option('--transcripts <folder>', 'where the transcripts are, if not where the agents keep them')
    .option('--strict', 'fail when a transcript cannot be found')
    .option(...DIR_OPTION)
    .option('--json', 'print JSON')
    .action(verify);
}
