import { setTimeout } from 'node:timers/promises';
import { errorCode, SteerlogError } from '../common/errors.ts';
import { countOf, fieldsOf, parseJson, stringOf } from '../common/json.ts';
import type { Cleared } from '../model/gate.ts';
import { clip } from '../secrets/clip.ts';
import { askedWaitMs, LONGEST_WAIT_MS, postJson, type Reply } from './http.ts';

export interface Receiver {
  url: string;
  headers: [name: string, value: string][];
  timeoutMs: number;
}

/** `later` may pass by itself. `data` is a fault of this request alone. `setup` will meet every request. */
export type Refusal = 'later' | 'data' | 'setup';

export class DeliveryError extends SteerlogError {
  readonly refusal: Refusal;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, refusal: Refusal, retryAfterMs?: number) {
    super(message);
    this.refusal = refusal;
    this.retryAfterMs = retryAfterMs;
  }
}

/** OTLP's partial success: the request was taken, but for these spans. They must not be sent again. */
export interface Delivery {
  rejected: number;
  message?: string;
}

const RETRYABLE = [429, 502, 503, 504];
const ATTEMPTS = 5;
const FIRST_WAIT_MS = 500;

function refusalOf(where: string, { status, headers, body = '' }: Reply): DeliveryError {
  const answered = `${where} answered ${status} ${clip(stringOf(fieldsOf(parseJson(body)).message) ?? '', 200)}`.trim();
  if (RETRYABLE.includes(status)) {
    const wait = askedWaitMs(headers) ?? -1;
    return new DeliveryError(`${answered}. Try again later.`, 'later', wait >= 0 ? wait : undefined);
  }
  if (status === 401 || status === 403)
    return new DeliveryError(`${answered}. Check the key in OTEL_EXPORTER_OTLP_HEADERS.`, 'setup');
  if (status === 400 || status === 413 || status === 500)
    return new DeliveryError(`${answered}. See the receiver's log.`, 'data');
  return new DeliveryError(
    `${answered}. Check that it takes OTLP over HTTP as JSON, as port 4318 of a collector does.`,
    'setup',
  );
}

async function post({ url, headers, timeoutMs }: Receiver, body: Cleared): Promise<Delivery> {
  const where = url.replace(/\?.*/, '');
  const reply = await postJson(url, headers, body, timeoutMs).catch(({ cause, name }: Error) => {
    throw new DeliveryError(
      `${where} cannot be reached (${errorCode(cause) ?? name}). Check that the receiver runs.`,
      'later',
    );
  });
  // A web page or a download comes from something other than a receiver.
  if (reply.status >= 300 || reply.body === undefined || /^\s*</.test(reply.body)) throw refusalOf(where, reply);
  const { rejectedSpans, errorMessage } = fieldsOf(fieldsOf(parseJson(reply.body)).partialSuccess);
  return { rejected: countOf(Number(rejectedSpans)), message: clip(stringOf(errorMessage) ?? '', 200) || undefined };
}

/** Sends one request, and again where the OTLP specification allows: after `Retry-After`, or a growing, jittered wait. */
export async function deliver(receiver: Receiver, body: Cleared, stop?: AbortSignal): Promise<Delivery> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await post(receiver, body);
    } catch (error) {
      const { refusal, retryAfterMs } = error as DeliveryError;
      const wait = retryAfterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1) * (0.75 + Math.random() / 2);
      if (refusal !== 'later' || attempt === ATTEMPTS || wait > LONGEST_WAIT_MS) throw error;
      await setTimeout(wait, undefined, { signal: stop }).catch(() => Promise.reject(error));
    }
  }
}
