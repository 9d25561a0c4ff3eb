import { parseJson, stringOf } from './json.ts';

/** A one-line value of the `workspace.yaml` that Copilot CLI keeps beside a session's events. */
export function workspaceValue(yaml: string, key: 'cwd' | 'name' | 'summary'): string | undefined {
  const value = yaml
    .split('\n')
    .find((line) => line.startsWith(`${key}: `))
    ?.slice(key.length + 2)
    .trim();
  if (value?.[0] === '"') return stringOf(parseJson(value));
  if (value?.[0] === "'") return value.slice(1, -1).replaceAll("''", "'");
  return value && value[0] !== '|' && value[0] !== '>' ? value : undefined;
}
