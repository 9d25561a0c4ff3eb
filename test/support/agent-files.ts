// One invented conversation, written as each agent writes it. Tests and benchmarks share these.
import { DatabaseSync } from '@photostructure/sqlite';
import { groupBy } from '../../src/common/collections.ts';

export interface Exchange {
  /** Empty where the agent goes on with the prompt before. */
  prompt: string;
  command: string;
  output: string;
  reply: string;
  /** A tool other than the shell, with its arguments in place of `command`. */
  tool?: string;
  input?: Record<string, string>;
  /** What a client writes beside a call and no reader uses. */
  unread?: unknown;
}

export interface Talk {
  /** Makes its ids and times its own. */
  seed: number;
  cwd: string;
  exchanges: Exchange[];
}

export const EXCHANGES: Exchange[] = [
  { prompt: 'Add a café menu page', command: 'npm test', output: '3 passed', reply: 'Added the page.' },
  { prompt: 'Sort the dishes by price', command: 'npm run lint', output: 'clean', reply: 'They are sorted now.' },
];

export const talk = (overrides: Partial<Talk> = {}): Talk => ({
  seed: 1,
  cwd: '/work/shop',
  exchanges: EXCHANGES,
  ...overrides,
});

export const uuid = (seed: number, index = 0, kind = 0) =>
  `${seed.toString(16).padStart(8, '0')}-000${kind}-4000-8000-${index.toString(16).padStart(12, '0')}`;
export const jsonLines = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

const MODEL = 'demo-model';

/** Each exchange with its time and its ids: of the prompt, the answer, the call and the result. */
const steps = ({ seed, exchanges }: Talk) =>
  exchanges.map((exchange, index) => {
    const ms = Date.UTC(2026, 4, 1) + seed * 3_600_000 + index * 10_000;
    const [asked, answered, called, ended] = [1, 2, 3, 4].map((kind) => uuid(seed, index, kind));
    return {
      input: { command: exchange.command },
      ...exchange,
      index,
      ms,
      iso: new Date(ms).toJSON(),
      asked,
      answered,
      called,
      ended,
    };
  });

/** The record, unless the text that it would hold is empty. */
const having = <Item>(text: string, record: Item): Item[] => (text ? [record] : []);

/** The steps of each prompt. */
function turns(given: Talk) {
  let count = 0;
  return [...groupBy(steps(given), ({ prompt }) => (prompt ? ++count : count)).values()];
}

const geminiHeader = (given: Talk) => ({
  sessionId: uuid(given.seed),
  projectHash: 'ab12',
  startTime: steps(given)[0].iso,
});

const geminiMessages = (given: Talk) =>
  steps(given).flatMap(
    ({ prompt, tool, input: args, output, reply, unread, iso: timestamp, asked, answered, called }) => [
      ...having(prompt, { id: asked, timestamp, type: 'user', content: [{ text: prompt }] }),
      {
        ...{ id: answered, timestamp, type: 'gemini', content: reply, model: MODEL, tokens: { input: 90, output: 9 } },
        toolCalls: [
          {
            ...{ id: called, name: tool ?? 'run_shell_command', args, status: 'success', unread },
            result: [{ functionResponse: { response: { output } } }],
          },
        ],
      },
    ],
  );

export const copilotRequests = (given: Talk) =>
  turns(given).map((turn) => ({
    ...{ requestId: `request_${turn[0].asked}`, timestamp: turn[0].ms, message: { text: turn[0].prompt } },
    modelId: `copilot/${MODEL}`,
    response: turn.flatMap(({ tool, command, input: rawInput, output, reply, unread, called }) => [
      {
        ...{ kind: 'toolInvocationSerialized', toolId: tool ?? 'run_in_terminal', toolCallId: called, unread },
        ...{ isComplete: true, isConfirmed: { type: 4 } },
        toolSpecificData: {
          ...(tool ? { rawInput } : { commandLine: { original: command } }),
          terminalCommandOutput: { text: output },
        },
      },
      ...having(reply, { value: reply }),
    ]),
    result: { metadata: { promptTokens: 90, outputTokens: 9 } },
  }));

const openCodeMessages = (given: Talk) =>
  steps(given).flatMap(({ prompt, tool = 'bash', input, output, reply, unread, ms, asked, answered, called }) => [
    ...having(prompt, {
      info: { id: asked, role: 'user', time: { created: ms } },
      parts: [{ type: 'text', text: prompt }],
    }),
    {
      info: {
        id: answered,
        role: 'assistant',
        time: { created: ms + 1 },
        modelID: MODEL,
        tokens: { input: 90, output: 9 },
      },
      parts: [
        { type: 'tool', tool, callID: called, state: { status: 'completed', input, output, unread } },
        ...having(reply, { type: 'text', text: reply }),
      ],
    },
  ]);

/** OpenCode's files from before SQLite, by their paths under `storage/`. */
export function openCodeStorage(given: Talk, session = {}) {
  const id = `ses_${given.seed}`;
  const files = {
    [`session/p/${id}.json`]: { id, projectID: 'p', directory: given.cwd, time: { created: 1 }, ...session },
  };
  for (const [order, { info, parts }] of openCodeMessages(given).entries()) {
    files[`message/${id}/msg_${String(order).padStart(4, '0')}.json`] = info;
    for (const [index, part] of parts.entries()) files[`part/${info.id}/prt_${index}.json`] = part;
  }
  return Object.entries(files).map(([path, record]) => [path, JSON.stringify(record, null, 2)]);
}

export const grokUpdate = (sessionId: string, update: object, timestamp = 1_780_000_000) => ({
  timestamp,
  method: 'session/update',
  params: { sessionId, update },
});

export const chatGptAccount = (conversations: number): string =>
  JSON.stringify(Array.from({ length: conversations }, (_, index) => chatGptConversation(talk({ seed: index + 1 }))));

export function chatGptConversation(given: Talk) {
  const mapping = { root: { message: null, parent: null } };
  let parent = 'root';
  for (const { prompt, command, output, reply, unread, ms, asked, answered, called, ended } of steps(given)) {
    for (const [id, role, recipient, text] of [
      [asked, 'user', 'all', prompt],
      [called, 'assistant', 'python', command],
      [ended, 'tool', 'all', output],
      [answered, 'assistant', 'all', reply],
    ].filter((message) => message[3])) {
      const message = {
        ...{ id, author: { role, name: null, metadata: {} }, create_time: ms / 1000, update_time: null },
        ...{ content: { content_type: 'text', parts: [text] }, status: 'finished_successfully', weight: 1, recipient },
        metadata: { model_slug: MODEL, parent_id: parent, citations: [], unread: id === answered ? unread : undefined },
      };
      mapping[id] = { id, message, parent };
      parent = id;
    }
  }
  return { title: `Chat ${given.seed}`, mapping, current_node: parent, conversation_id: uuid(given.seed) };
}

const fenced = (text: string, language = 'text') => `\`\`\`${language}\n${text}\n\`\`\``;
const subjectOf = ({ command, file_path, pattern }) => command ?? file_path ?? pattern;
const each = (given: Talk, write: (step) => string, between = '\n') => steps(given).map(write).join(between);

/** By the format's name in `ORIGINS`. */
export const WRITERS: Record<string, (given: Talk) => string> = {
  geminiLog: (given) => jsonLines([geminiHeader(given), ...geminiMessages(given)]),
  geminiJson: (given) => JSON.stringify({ ...geminiHeader(given), messages: geminiMessages(given) }, null, 2),
  copilotLog: (given) =>
    jsonLines([
      { kind: 0, v: { version: 3, sessionId: uuid(given.seed), requests: [] } },
      ...copilotRequests(given).map((request) => ({ kind: 2, k: ['requests'], v: [request] })),
    ]),
  copilotJson: (given) =>
    JSON.stringify({ version: 3, sessionId: uuid(given.seed), requests: copilotRequests(given) }, null, 2),
  copilotCli: (given) =>
    jsonLines([
      { type: 'session.start', data: { sessionId: uuid(given.seed), context: { cwd: given.cwd } } },
      ...steps(given).flatMap(
        ({
          prompt,
          tool = 'bash',
          input,
          output,
          reply,
          unread,
          iso: timestamp,
          asked,
          answered,
          called: toolCallId,
        }) => [
          ...having(prompt, { type: 'user.message', id: asked, timestamp, data: { content: prompt } }),
          { type: 'tool.execution_start', timestamp, data: { toolCallId, toolName: tool, arguments: input } },
          {
            type: 'tool.execution_complete',
            timestamp,
            data: { toolCallId, success: true, result: { content: output }, unread },
          },
          {
            type: 'assistant.message',
            id: answered,
            timestamp,
            data: { content: reply, model: MODEL, outputTokens: 9 },
          },
        ],
      ),
    ]),
  cursorTranscript: (given) =>
    jsonLines(
      steps(given).flatMap(({ prompt, tool = 'Shell', input, reply }) => [
        ...having(prompt, {
          role: 'user',
          message: { content: [{ type: 'text', text: `<user_query>\n${prompt}\n</user_query>` }] },
        }),
        {
          role: 'assistant',
          message: {
            content: [
              { type: 'text', text: reply },
              { type: 'tool_use', name: tool, input },
            ],
          },
        },
      ]),
    ),
  cursorText: (given) =>
    each(given, ({ prompt, tool = 'Shell', input, reply }) =>
      [
        ...having(prompt, `user:\n<user_query>\n${prompt}\n</user_query>\n`),
        `assistant:\n${reply}\n[Tool call] ${tool}`,
        ...Object.entries(input).map(([name, value]) => `  ${name}: ${value}`),
        `\n[Tool result] ${tool}\n`,
      ].join('\n'),
    ),
  cursorJson: (given) =>
    JSON.stringify({
      id: uuid(given.seed),
      messages: steps(given).flatMap(({ prompt, tool = 'run_terminal_cmd', input, output, reply, iso: timestamp }) => [
        ...having(prompt, { role: 'user', content: prompt, timestamp }),
        {
          ...{ role: 'assistant', content: reply, timestamp, model: MODEL },
          tokenUsage: { inputTokens: 90, outputTokens: 9 },
          toolCalls: [{ name: tool, status: 'completed', params: input, result: output }],
        },
      ]),
    }),
  cursorHistoryMarkdown: (given) =>
    `# Menu\n\n**Date**: 2026-05-01\n**Messages**: 6\n\n---\n\n${each(
      given,
      ({ prompt, reply, tool = 'run_terminal_cmd', input, output, iso, asked, answered, called }) =>
        [
          ...having(prompt, ['User', asked, prompt]),
          ['Assistant', answered, reply],
          [
            'Assistant',
            called,
            `[Tool: ${tool}]\nResult: ${output}\nStatus: ✓ completed\n\n- parameters: ${JSON.stringify(input)}`,
          ],
        ]
          .map(([role, id, text]) => `### **${role}**\n\n**ID**: \`${id}\`\n\n**Time**: ${iso}\n\n${text}\n\n`)
          .join('\n'),
    )}`,
  cursorMarkdown: (given) =>
    `# Menu\n_Exported on 5/1/2026 at 10:00:00 GMT+1 from Cursor (2.6.19)_\n\n${each(
      given,
      ({ prompt, reply }) => `---\n\n**User**\n\n${prompt}\n\n---\n\n**Cursor**\n\n${reply}\n`,
    )}`,
  geminiSaved: (given) =>
    JSON.stringify(
      {
        history: steps(given).flatMap(
          ({ prompt, tool: name = 'run_shell_command', input, output, reply, called: id }) => [
            ...having(prompt, { role: 'user', parts: [{ text: prompt }] }),
            { role: 'model', parts: [{ functionCall: { id, name, args: input } }] },
            { role: 'user', parts: [{ functionResponse: { id, name, response: { output } } }] },
            { role: 'model', parts: [{ text: reply }] },
          ],
        ),
      },
      null,
      2,
    ),
  openCodeMarkdown: (given) =>
    `# Menu\n\n**Session ID:** ses_${given.seed}\n\n---\n\n${each(
      given,
      ({ prompt, tool = 'bash', input, output, reply }) =>
        [
          ...having(prompt, `## User\n\n${prompt}\n\n---\n`),
          `## Assistant (Build · ${MODEL} · 1.5s)\n\n${reply}\n\n**Tool: ${tool}**\n`,
          `**Input:**\n\`\`\`json\n${JSON.stringify(input, null, 2)}\n\`\`\`\n\n**Output:**\n\`\`\`\n${output}\n\`\`\`\n\n---\n`,
        ].join('\n'),
    )}`,
  openCodeExport: (given) =>
    JSON.stringify(
      { info: { id: uuid(given.seed), directory: given.cwd }, messages: openCodeMessages(given) },
      null,
      2,
    ),
  grokUpdates: (given) =>
    jsonLines(
      turns(given).flatMap((turn, promptIndex) =>
        [
          {
            sessionUpdate: 'user_message_chunk',
            content: { text: turn[0].prompt },
            _meta: { promptIndex, modelId: MODEL },
          },
          ...turn.flatMap(({ tool = 'run_terminal_command', input, output, reply, unread, called: toolCallId }) => [
            { sessionUpdate: 'tool_call', toolCallId, title: tool, rawInput: input, unread },
            {
              sessionUpdate: 'tool_call_update',
              toolCallId,
              status: 'completed',
              content: [{ content: { text: output } }],
            },
            ...having(reply, { sessionUpdate: 'agent_message_chunk', content: { text: reply } }),
          ]),
          { sessionUpdate: 'turn_completed', usage: { inputTokens: 90, outputTokens: 9 } },
        ].map((update) => grokUpdate(uuid(given.seed), update, turn[0].ms / 1000)),
      ),
    ),
  grokHistory: (given) =>
    jsonLines(
      steps(given).flatMap(({ prompt, tool = 'run_terminal_command', input, output, reply, called: id }) => [
        ...having(prompt, { type: 'user', content: [{ type: 'text', text: `<user_query>${prompt}</user_query>` }] }),
        ...having(prompt, { type: 'user', content: 'Keep the list of tasks current.', synthetic_reason: 'reminder' }),
        {
          ...{ type: 'assistant', content: reply, model_id: MODEL },
          tool_calls: [{ id, name: tool, arguments: JSON.stringify(input) }],
        },
        { type: 'tool_result', tool_call_id: id, content: output },
      ]),
    ),
  grokMarkdown: (given) =>
    each(given, ({ prompt, command, reply }) =>
      [
        ...having(prompt, `## User\n\n${prompt}\n`),
        `## Tools\n\n- Execute: ${command} (Run it)\n`,
        `## Assistant\n\n${reply}\n`,
      ].join('\n'),
    ),
  grokExport: (given) =>
    JSON.stringify({
      ...{ timestamp: steps(given)[0].iso, model: MODEL },
      conversation: steps(given).flatMap(({ prompt, tool = 'bash', input, output, reply, called: id }) => [
        ...having(prompt, { role: 'user', content: prompt }),
        { role: 'assistant', content: reply, tool_calls: [{ id, function: { name: tool, arguments: input } }] },
        { role: 'tool', tool_call_id: id, content: output },
      ]),
    }),
  grokAccount: (given) =>
    JSON.stringify({
      conversations: [
        {
          conversation: { id: uuid(given.seed), title: 'Menu' },
          responses: steps(given).flatMap(({ prompt, reply, command, ms, asked, answered }) => {
            const time = { create_time: { $date: { $numberLong: String(ms) } } };
            return [
              { response: { _id: asked, sender: 'human', message: prompt, ...time } },
              {
                response: {
                  _id: answered,
                  parent_response_id: asked,
                  sender: 'ASSISTANT',
                  message: reply,
                  model: MODEL,
                  steps: [
                    { tool_usage_cards: having(command, { tool: { CodeExecution: { args: { code: command } } } }) },
                  ],
                  ...time,
                },
              },
            ];
          }),
        },
      ],
    }),
  chatGpt: (given) => JSON.stringify([chatGptConversation(given)]),
  specStory: (given) =>
    `<!-- Generated by SpecStory, Markdown v2.1.0 -->\n\n<!-- Claude Code Session ${uuid(given.seed)} (2026-05-01 10:00:00Z) -->\n\n${each(
      given,
      ({ prompt, tool = 'Bash', input, output, reply, iso }) =>
        [
          ...having(prompt, `_**User (${iso.slice(0, 19).replace('T', ' ')}Z)**_\n\n${prompt}\n\n---\n`),
          `_**Agent (${MODEL})**_\n`,
          `<tool-use data-tool-type="unknown" data-tool-name="${tool}"><details>\n<summary>Tool use: **${tool}**</summary>`,
          ...having(input.new_string, fenced(input.new_string?.replace(/^/gm, '+'), 'diff')),
          `\`${subjectOf(input)}\`\n\n${fenced(output)}\n</details></tool-use>\n\n${reply}\n\n---\n`,
        ].join('\n'),
    )}`,
  aider: (given) =>
    `\n# aider chat started at ${steps(given)[0].iso.slice(0, 19).replace('T', ' ')}\n\n> Main model: ${MODEL} with diff edit format  \n\n${each(
      given,
      ({ prompt, command, reply }) =>
        `${prompt.replace(/.+/g, '#### $&  ')}\n\n${reply}\n\n> Tokens: 90 sent, 9 received.  \n${command && `> Running ${command}  \n`}`,
    )}`,
  claudeExport: (given) =>
    ` ▐▛███▜▌   Claude Code v2.1.0\n\n${each(given, ({ prompt, tool = 'Bash', input, output, reply }) =>
      [
        ...having(prompt, `❯ ${prompt.replaceAll('\n', '\n  ')}\n`),
        `⏺ ${tool}(${subjectOf(input)})\n  ⎿  ${output.split('\n', 4).join('\n     ')}\n`,
        ...having(reply, `⏺ ${reply.replaceAll('\n', '\n  ')}\n`),
      ].join('\n'),
    )}`,
  pasted: (given) => each(given, ({ prompt, reply }) => `User: ${prompt}\nAssistant: ${reply}\n`),
  atif: (given) =>
    JSON.stringify({
      ...{ schema_version: 'ATIF-v1.7', session_id: uuid(given.seed), agent: { name: 'demo', model_name: MODEL } },
      steps: steps(given).flatMap(({ prompt, tool = 'bash', input, output, reply, unread, iso: timestamp, index }) => [
        ...having(prompt, { step_id: 2 * index + 1, timestamp, source: 'user', message: prompt }),
        {
          ...{ step_id: 2 * index + 2, timestamp, source: 'agent', message: reply },
          tool_calls: [{ tool_call_id: 'c1', function_name: tool, arguments: input, unread }],
          observation: { results: [{ source_call_id: 'c1', content: output }] },
          metrics: { prompt_tokens: 90, completion_tokens: 9 },
        },
      ]),
    }),
  loongSuite: (given) =>
    jsonLines(
      turns(given).flatMap((turn) =>
        turn.flatMap(({ prompt, tool: name = 'bash', input, output, reply, unread, ms, called }) => {
          const said = (role, content) => [{ role, parts: [{ type: 'text', content }] }];
          const tool = { 'gen_ai.tool.name': name, 'gen_ai.tool.call.id': called };
          return [
            ...having(prompt, { 'event.name': 'other', 'gen_ai.input.messages_delta': said('user', prompt) }),
            {
              'event.name': 'llm.request',
              'gen_ai.request.model': MODEL,
              'gen_ai.input.messages': said('user', turn[0].prompt),
            },
            { 'event.name': 'tool.call', ...tool, 'gen_ai.tool.call.arguments': input, unread },
            { 'event.name': 'tool.result', ...tool, 'gen_ai.tool.call.result': output },
            {
              ...{ 'event.name': 'llm.response', 'gen_ai.output.messages': said('assistant', reply) },
              ...{ 'gen_ai.usage.input_tokens': 90, 'gen_ai.usage.output_tokens': 9 },
            },
          ].map((event, at) => ({
            ...{
              time_unix_nano: `${ms + at}000000`,
              'gen_ai.session.id': uuid(given.seed),
              'gen_ai.turn.id': turn[0].asked,
            },
            ...event,
          }));
        }),
      ),
    ),
};

/** Opens a store for writing, as its program does, and gives the function that adds a conversation. */
function storeWith(schema: string, fill: (insert, given: Talk) => void) {
  return (path: string) => {
    const database = new DatabaseSync(path);
    database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; ${schema}`);
    const statements = new Map();
    function insert(table: string, ...values) {
      if (!statements.has(table))
        statements.set(table, database.prepare(`INSERT INTO ${table} VALUES (${values.map(() => '?')})`));
      statements
        .get(table)
        .run(...values.map((value) => (value && typeof value === 'object' ? JSON.stringify(value) : value)));
    }
    function add(given: Talk) {
      database.exec('BEGIN');
      fill(insert, given);
      database.exec('COMMIT');
    }
    return { insert, add, exec: (sql: string) => database.exec(sql), close: () => database.close() };
  };
}

export const cursorBubbles = (given: Talk) =>
  steps(given).flatMap(
    ({ prompt, tool = 'run_terminal_cmd', input, output, reply, unread, iso: createdAt, asked, answered, called }) => [
      ...having(prompt, { bubbleId: asked, type: 1, createdAt, text: prompt, modelInfo: { modelName: MODEL } }),
      {
        ...{
          bubbleId: answered,
          type: 2,
          createdAt,
          text: reply,
          tokenCount: { inputTokens: 90, outputTokens: 9 },
        },
        toolFormerData: {
          ...{ name: tool, toolCallId: called, status: 'completed', unread },
          ...{ params: JSON.stringify(input), result: JSON.stringify({ output }) },
        },
      },
    ],
  );

const KEY_VALUE = '(key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)';

export const STORES = {
  cursorStore: storeWith(
    `CREATE TABLE ItemTable ${KEY_VALUE}; CREATE TABLE cursorDiskKV ${KEY_VALUE}`,
    (insert, given) => {
      const bubbles = cursorBubbles(given);
      const headers = bubbles.map(({ bubbleId, type }) => ({ bubbleId, type }));
      insert('cursorDiskKV', `composerData:${uuid(given.seed)}`, {
        text: 'a draft',
        fullConversationHeadersOnly: headers,
      });
      for (const bubble of bubbles) insert('cursorDiskKV', `bubbleId:${uuid(given.seed)}:${bubble.bubbleId}`, bubble);
    },
  ),
  openCodeStore: storeWith(
    `CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, version, revert, time_created);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data); CREATE INDEX m ON message (session_id);
    CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_updated, data); CREATE INDEX p ON part (session_id)`,
    (insert, given) => {
      const session = uuid(given.seed);
      insert('session', session, null, given.cwd, 'Menu', '1.19.5', null, steps(given)[0].ms);
      for (const { info, parts } of openCodeMessages(given)) {
        insert('message', info.id, session, info.time.created, 1, { ...info, id: undefined });
        for (const [index, part] of parts.entries()) insert('part', `${info.id}.${index}`, info.id, session, 1, part);
      }
    },
  ),
  grokStore: storeWith(
    `CREATE TABLE sessions (id, title, model, cwd_at_start);
    CREATE TABLE messages (session_id, seq, role, message_json, created_at, PRIMARY KEY (session_id, seq));
    CREATE TABLE usage_events (session_id, model, input_tokens, output_tokens, created_at)`,
    (insert, given) => {
      const session = uuid(given.seed);
      insert('sessions', session, 'Menu', MODEL, given.cwd);
      for (const { prompt, tool = 'bash', input, output, reply, iso, index, called: toolCallId } of steps(given)) {
        const call = { type: 'tool-call', toolCallId, toolName: tool, input };
        const messages = [
          ...having(prompt, { role: 'user', content: prompt }),
          { role: 'assistant', content: [{ type: 'text', text: reply }, call] },
          {
            role: 'tool',
            content: [{ type: 'tool-result', toolCallId, output: { value: { success: true, output } } }],
          },
        ];
        for (const [at, message] of messages.entries())
          insert('messages', session, 3 * index + at, message.role, message, iso);
        insert('usage_events', session, MODEL, 90, 9, iso);
      }
    },
  ),
};
