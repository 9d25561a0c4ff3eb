import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../common/errors.ts';
import { type Fields, fieldsOf, isFields, listOf, parseJson, stringOf } from '../common/json.ts';
import type { Cleared } from '../model/gate.ts';
import { askedWaitMs, LONGEST_WAIT_MS, postJson, type Reply } from './http.ts';

export interface Endpoint {
  /** As the user gave it: the server, its `/v1`, or the whole path. */
  url: string;
  model: string;
  key?: string;
  timeoutMs: number;
}

/** The endpoint cannot be used. The message never quotes its reply. */
export class EndpointFailure extends Error {}

const ATTEMPTS = 4;
const FIRST_BACKOFF_MS = 250;
const WORTH_RETRYING = new Set([408, 429, 500, 502, 503, 504, 529]);

const ADVICE: Record<number, string> = {
  401: 'Set STEERLOG_JUDGE_KEY to a key that it accepts',
  403: 'Set STEERLOG_JUDGE_KEY to a key that it accepts',
  404: 'Check the URL and --judge-model',
};

function completionsUrl(given: string): URL {
  const url = new URL(given);
  const path = url.pathname.replace(/\/$/, '') || '/v1';
  url.pathname = path.endsWith('/chat/completions') ? path : `${path}/chat/completions`;
  return url;
}

/** Models put reasoning, a code fence or a sentence around the object. */
function objectIn(content: string): Fields | undefined {
  const text = content.split('</think>').at(-1) ?? '';
  const value = parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  return isFields(value) ? value : undefined;
}

/** An OpenAI-compatible chat endpoint. */
export class JudgeClient {
  private readonly endpoint: Endpoint;
  /** A `Retry-After` holds back every request, not only the one that met it. */
  private notBefore = 0;
  /** Some servers refuse `response_format`, and some models a temperature. */
  private tuning: Fields = { temperature: 0, response_format: { type: 'json_object' } };

  constructor(endpoint: Endpoint) {
    this.endpoint = endpoint;
  }

  /** The JSON object that the model answered with, if it did. Throws `EndpointFailure`. */
  async complete(instructions: Cleared, subject: Cleared): Promise<Fields | undefined> {
    const messages = [
      { role: 'system', content: instructions },
      { role: 'user', content: subject },
    ];
    for (let attempt = 1; ; attempt++) {
      while (this.notBefore > Date.now()) await sleep(this.notBefore - Date.now());
      const { tuning } = this;
      const { status, headers, body } = await this.post({ model: this.endpoint.model, messages, ...tuning });
      if (body === undefined) throw new EndpointFailure('its reply is over 1 MB. Check the URL');
      if (status === 200) {
        const [choice] = listOf(fieldsOf(parseJson(body)).choices);
        if (!choice) throw new EndpointFailure('its reply is no chat completion. Check the URL');
        return objectIn(stringOf(fieldsOf(fieldsOf(choice).message).content) ?? '');
      }
      if ((status === 400 || status === 422) && 'temperature' in tuning) {
        this.tuning = {};
        continue;
      }
      if (!WORTH_RETRYING.has(status) || attempt >= ATTEMPTS)
        throw new EndpointFailure(`it answered HTTP ${status}. ${ADVICE[status] ?? 'Check the URL and its log'}`);
      const wait = askedWaitMs(headers) ?? FIRST_BACKOFF_MS * 2 ** (attempt - 1);
      if (wait > LONGEST_WAIT_MS)
        throw new EndpointFailure(`it asks for a wait of ${Math.ceil(wait / 1000)} s. Run again after that`);
      this.notBefore = Math.max(this.notBefore, Date.now() + wait);
    }
  }

  private async post(request: Fields): Promise<Reply> {
    const { url, key, timeoutMs } = this.endpoint;
    try {
      const headers: [string, string][] = key ? [['authorization', `Bearer ${key}`]] : [];
      return await postJson(completionsUrl(url), headers, JSON.stringify(request), timeoutMs);
    } catch (error) {
      const { name, cause } = error as Error;
      throw new EndpointFailure(
        name === 'TimeoutError'
          ? `it gave no answer in ${timeoutMs / 1000} s. Raise --judge-timeout`
          : `it could not be reached (${errorCode(cause) ?? name}). Check the URL and that it is running`,
      );
    }
  }
}
