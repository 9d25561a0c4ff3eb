import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { type Entry, fromBuffer, fromFd, type Options, open, type ZipFile } from 'yauzl';
import { compareText, sumBy } from '../common/collections.ts';
import { SteerlogError } from '../common/errors.ts';
import type { Input } from '../model/format.ts';
import { bytesInput } from './input.ts';
import type { Bytes } from './open.ts';

const MAX_UNPACKED_BYTES = 8 * 2 ** 30;
const HEAD_BYTES = 2 ** 20;
/** The rest of an account export is the user's profile, billing and uploads, which are never unpacked. */
const CONVERSATIONS = /(?:^|[\\/])(?:conversations(?:-\d+)?|prod-grok-backend)\.json$/;

function openZip(bytes: Bytes): Promise<ZipFile> {
  const options: Options = { autoClose: false };
  return new Promise((resolve, reject) => {
    const done = (error: Error | null, zip: ZipFile): void => (error ? reject(error) : resolve(zip));
    if (typeof bytes === 'string') open(bytes, options, done);
    else if (typeof bytes === 'number') fromFd(bytes, options, done);
    else fromBuffer(bytes, options, done);
  });
}

async function conversationsIn(name: string, zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  await new Promise((resolve, reject) => {
    zip.on('entry', (entry: Entry) => CONVERSATIONS.test(entry.fileName) && entries.push(entry));
    zip.on('end', resolve).on('error', reject);
  });
  if (entries.length === 0)
    throw new SteerlogError(
      `${name} is not a ChatGPT or Grok export: it has no conversations.json or prod-grok-backend.json. Unpack it and name the folder.`,
    );
  // yauzl stops an entry that unpacks to more than it declares.
  if (sumBy(entries, ({ uncompressedSize }) => uncompressedSize) > MAX_UNPACKED_BYTES)
    throw new SteerlogError(`${name} unpacks to more than the limit of 8 GiB. Unpack it and name the folder.`);
  return entries.sort((a, b) => compareText(a.fileName, b.fileName));
}

async function* unpack(name: string, bytes: Bytes): AsyncGenerator<Buffer> {
  let zip: ZipFile | undefined;
  try {
    zip = await openZip(bytes);
    for (const entry of await conversationsIn(name, zip)) {
      let checksum = 0;
      for await (const chunk of await promisify(zip.openReadStream.bind(zip))(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      // yauzl leaves this to its caller.
      if (checksum !== entry.crc32) throw new Error('The checksum differs.');
      yield Buffer.alloc(0);
    }
  } catch (error) {
    if (error instanceof SteerlogError) throw error;
    throw new SteerlogError(
      `${name} is damaged, cut short or encrypted. Download it again, or unpack it and name the folder.`,
    );
  } finally {
    // Standard input is not ours to close.
    if (typeof bytes !== 'number') zip?.close();
  }
}

/** An account export, as its files of conversations one after the other. An empty chunk ends each. */
export async function zipInput(name: string, bytes: Bytes): Promise<Input> {
  const start: Buffer[] = [];
  let size = 0;
  for await (const chunk of unpack(name, bytes)) {
    start.push(chunk);
    size += chunk.length;
    if (size >= HEAD_BYTES) break;
  }
  const refuse = (): never => {
    throw new SteerlogError(`${name} is an archive, and only account exports are read from one. Unpack it first.`);
  };
  return {
    ...bytesInput(name, Buffer.concat(start)),
    text: refuse,
    lines: refuse,
    async chunks(visit) {
      for await (const chunk of unpack(name, bytes)) visit(chunk);
    },
  };
}
