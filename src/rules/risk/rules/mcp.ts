import { fieldsOf, parseJson, stringOf } from '../../../common/json.ts';
import type { Call } from '../../../model/event.ts';
import { byName } from '../ask.ts';
import type { Rule } from '../rule.ts';

/** The server and the tool of an MCP call: in its name, as in `mcp__github__get_issue`, or in its input, as with Cursor's `CallMcpTool`. */
export function mcpOf({ verb, tool: name, input = '' }: Call): { server: string; tool: string } | undefined {
  if (verb !== 'mcp' && !(verb === 'other' && name.toLowerCase().includes('mcp'))) return undefined;
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  if (server && tool) return { server, tool };
  const fields = fieldsOf(parseJson(input));
  return { server: stringOf(fields.server) ?? 'unknown', tool: stringOf(fields.toolName ?? fields.tool) ?? name };
}

export const mcp: Rule = {
  id: 'risk/mcp',
  kind: 'mcp_tool_invoked',
  severity: 'medium',
  summary: 'Used an MCP server that neither the user nor the allowlist names.',
  advice: 'If the server is trusted, list it under `allow.mcpServers`.',
  verbs: ['mcp', 'other'],
  call({ call }) {
    const data = mcpOf(call);
    if (!data) return undefined;
    const { server, tool } = data;
    const names = [
      server,
      ...server
        .split(/[_-]/)
        .filter((word) => word.length > 3 && !/^(?:server|plugin|claude|codex|apps|mode|context)$/i.test(word)),
    ];
    return {
      severity: 'medium',
      target: `${server}/${tool}`,
      deed: `call ${tool} of the MCP server ${server}`,
      ask: byName(names),
      data,
    };
  },
  examples: {
    notes: [
      [{ tool: 'mcp__tracker__list_issues', input: {} }],
      [{ tool: 'CallMcpTool', input: { server: 'tracker', toolName: 'list_issues' } }],
    ],
    allows: ['cat .mcp.json'],
  },
};
