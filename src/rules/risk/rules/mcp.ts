import { mcpOf } from '../../../actions/mcp.ts';
import { byName } from '../ask.ts';
import type { Rule } from '../rule.ts';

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
      [{ tool: 'mcp_tracker_list_issues', input: {} }],
      [{ tool: 'CallMcpTool', input: { server: 'tracker', toolName: 'list_issues' } }],
    ],
    allows: ['cat .mcp.json'],
  },
};
