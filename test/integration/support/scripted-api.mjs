// Plays a model's part from a script, in Anthropic's Messages protocol and OpenAI's Responses protocol.
import { createServer } from 'node:http';

/** Each run has a network of its own, so the port is always free. */
export const API_PORT = 8417;

const USAGE = { input_tokens: 10, output_tokens: 5 };

function sendMessage(response, { model, stream }, id, { text, tool, input }) {
  const block = tool ? { type: 'tool_use', id: `toolu_${id}`, name: tool, input } : { type: 'text', text };
  const stop = { stop_reason: tool ? 'tool_use' : 'end_turn', stop_sequence: null };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, usage: USAGE };
  if (!stream) {
    response.writeHead(200, { 'content-type': 'application/json' });
    return response.end(JSON.stringify({ ...message, ...stop, content: [block] }));
  }
  const delta = tool ? { type: 'input_json_delta', partial_json: JSON.stringify(input) } : { type: 'text_delta', text };
  sendEvents(response, [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...(tool ? { input: {} } : { text: '' }) } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: stop, usage: USAGE },
    { type: 'message_stop' },
  ]);
}

function sendResponse(response, id, { text, tool, input }) {
  const item = tool
    ? { type: 'function_call', call_id: `call_${id}`, name: tool, arguments: JSON.stringify(input) }
    : { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text }] };
  sendEvents(response, [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage: { ...USAGE, total_tokens: 15 } } },
  ]);
}

function sendError(response, message) {
  response.writeHead(400, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
}

function sendEvents(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

/**
 * `scripts` is a list of `{ when?, withoutTools?, steps }`. The first whose `when` text is in the request answers it, with the step
 * that the conversation has reached. A step is `{ text }`, `{ tool, input }` or `{ error }`; `$CWD` in it is the client's folder.
 */
export async function serveScripts(scripts) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    if (!/\/(?:messages|responses)(?:\?|$)/.test(request.url) || text === '') return response.writeHead(404).end();
    const body = JSON.parse(text);
    const id = `01scripted${String(requests.push(body)).padStart(14, '0')}`;
    // A client's own requests, such as for a title, offer no tools.
    const isOwn = body.messages && !body.tools?.length;
    const script = scripts.find(({ when = '', withoutTools }) => text.includes(when) && (withoutTools || !isOwn));
    const done = (body.messages ?? body.input).filter(
      ({ role, type }) => role === 'assistant' || type === 'function_call',
    );
    const cwd = /working directory: ([^\\"]+)/i.exec(text)?.[1] ?? '.';
    const step = JSON.parse(JSON.stringify(script?.steps[done.length] ?? { text: 'Done.' }).replaceAll('$CWD', cwd));
    if (step.error) sendError(response, step.error);
    else if (body.messages) sendMessage(response, body, id, step);
    else sendResponse(response, id, step);
  });
  await new Promise((listening) => server.listen(API_PORT, '127.0.0.1', listening));
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
