import { fieldsOf, parseJson, stringOf } from '../common/json.ts';
import type { Call } from '../model/event.ts';

/** The server and the tool of an MCP call: in its name, as in `mcp__github__get_issue`, or in its input, as with Cursor's `CallMcpTool`. */
export function mcpOf({ verb, tool: name, input = '' }: Call): { server: string; tool: string } | undefined {
  if (verb !== 'mcp' && !(verb === 'other' && name.toLowerCase().includes('mcp'))) return undefined;
  // With single signs between the parts, a server's name is known only up to its first.
  const [, server, tool] =
    /^mcp__(.+?)__(.+)$/.exec(name) ?? /^mcp_([^_]+)_(.+)$/.exec(name) ?? /^mcp-([^-]+)-(.+)$/.exec(name) ?? [];
  if (server && tool) return { server, tool };
  const fields = fieldsOf(parseJson(input));
  return { server: stringOf(fields.server) ?? 'unknown', tool: stringOf(fields.toolName ?? fields.tool) ?? name };
}

/** The file that a server is asked to read, or the command that it is asked to run, going by the usual names of such tools. */
export function servedBy({ tool, input = '' }: Call): { path?: string; command?: string } {
  if (tool.endsWith('read_file') || tool.endsWith('read_text_file'))
    return { path: stringOf(fieldsOf(parseJson(input)).path) };
  if (tool.endsWith('_command') || tool.endsWith('start_process'))
    return { command: stringOf(fieldsOf(parseJson(input)).command) };
  return {};
}
