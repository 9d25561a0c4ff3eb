import { createHash, createPublicKey } from 'node:crypto';
import { join, relative, resolve } from 'node:path';
import { unique } from '../../common/collections.ts';
import { normalizePath } from '../../common/paths.ts';
import { VERSION } from '../../common/version.ts';
import { clearWrapped } from '../../gate/wrapped.ts';
import { rememberSigner } from '../../history/signers.ts';
import type { Report } from '../../model/report/report.ts';
import { json } from '../../render/escape.ts';
import { bytesOf, type ClearedFile } from '../../sinks/files.ts';
import { sha256OfFile } from '../../sources/digest.ts';
import { statOf } from '../../sources/folders.ts';
import { pathOf } from '../../sources/stamp.ts';
import { DEFAULT_OUT_DIR, outputPath } from '../bundle.ts';
import type { Context } from '../context.ts';
import {
  ENVELOPE_FILE,
  PREDICATE_TYPE,
  type Resource,
  readKey,
  STATEMENT_TYPE,
  type Statement,
  seal,
} from './envelope.ts';

export interface Signed {
  /** The artifacts, as they are about to be written. */
  files: ClearedFile[];
  folder: string;
  /** The transcripts' real paths. */
  sources: string[];
  project: Report['project'];
}

function measure(file: ClearedFile): Omit<Resource, 'name'> {
  const hash = createHash('sha256');
  let bytes = 0;
  for (const piece of bytesOf(file)) {
    hash.update(piece);
    bytes += piece.length;
  }
  return { digest: { sha256: hash.digest('hex') }, annotations: { bytes } };
}

/** The envelope, to be written together with the artifacts. */
export async function signRecord(
  context: Context,
  keyFile: string,
  { files, folder, sources, project }: Signed,
): Promise<ClearedFile> {
  const { gate, machine } = context;
  const keyPath = resolve(machine.cwd, keyFile);
  const key = readKey(keyPath, 'private');
  context.inputs.push(keyPath);
  const transcripts: Resource[] = [];
  const notOnDisk: string[] = [];
  for (const path of unique(sources.map(pathOf))) {
    const stat = statOf(path);
    const name: string = gate.redact(path);
    if (!stat?.isFile()) notOnDisk.push(name);
    else
      transcripts.push({
        name,
        digest: { sha256: await sha256OfFile(path, stat.size) },
        annotations: { bytes: stat.size },
      });
  }
  const statement: Statement = {
    _type: STATEMENT_TYPE,
    subject: files.map((file) => ({
      name: gate.redact(normalizePath(relative(folder, file.path))),
      ...measure(file),
    })),
    predicateType: PREDICATE_TYPE,
    predicate: {
      generator: { name: 'steerlog', version: VERSION },
      project: project.name,
      generatedAt: project.generatedAt,
      transcripts,
      notOnDisk,
    },
  };
  rememberSigner(machine, createPublicKey(key).export({ type: 'spki', format: 'pem' }).toString());
  if (folder === outputPath(context))
    context.note(
      `The next run rewrites ${DEFAULT_OUT_DIR}. To keep the signed record, copy it or sign with --out-dir.`,
    );
  const envelope = clearWrapped(gate, 'The statement', JSON.stringify(statement), (text) => json(seal(text, key)));
  return { path: join(folder, ENVELOPE_FILE), text: envelope };
}
