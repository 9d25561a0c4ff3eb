/** A server that asks for a longer wait is not waited for. */
export const LONGEST_WAIT_MS = 60_000;

/** The wait that `Retry-After` asks for, in seconds or as a date. It is negative for a date in the past. */
export function askedWaitMs(headers: Headers): number | undefined {
  const header = headers.get('retry-after') ?? '';
  const wait = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : wait;
}

const LARGEST_REPLY_BYTES = 1 << 20;

export interface Reply {
  status: number;
  headers: Headers;
  /** Absent when it is over 1 MB. */
  body?: string;
}

export async function postJson(
  url: string | URL,
  headers: [string, string][],
  body: string,
  timeoutMs: number,
): Promise<Reply> {
  const response = await fetch(url, {
    method: 'POST',
    headers: [...headers, ['content-type', 'application/json']],
    body,
    // The text and the key go to the host that the user named, and to no other.
    redirect: 'manual',
    signal: AbortSignal.timeout(timeoutMs),
  });
  const reply = { status: response.status, headers: response.headers };
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > LARGEST_REPLY_BYTES) return reply;
    chunks.push(chunk);
  }
  return { ...reply, body: Buffer.concat(chunks).toString() };
}
