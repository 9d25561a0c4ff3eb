import { closest } from 'fastest-levenshtein';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { RE2JS } from 're2js';
import { SteerlogError } from '../common/errors.ts';
import { SEVERITIES } from '../common/severity.ts';
import type { Config, Pattern, TeamRule } from '../model/config.ts';

const CONDITIONS = ['program', 'args', 'path', 'host', 'tool'];
const RULE_KEYS = ['id', 'severity', 'reason', 'type', 'advice', 'access', ...CONDITIONS];
const LONGEST_PATTERN = 2000;
const HOST_NAME = 'a host name, without https:// or a path';

/** A value in a settings file, which knows where it stands. */
class Setting {
  private readonly file: { path: string; text: string };
  private readonly node: Node;
  private readonly key: string;

  constructor(file: { path: string; text: string }, node: Node, key: string) {
    this.file = file;
    this.node = node;
    this.key = key;
  }

  fail(problem: string): never {
    const line = this.file.text.slice(0, this.node.offset).split('\n').length;
    throw new SteerlogError(`${this.file.path}:${line}: ${this.key || 'the file'} ${problem}`);
  }

  /** With `known`, any other key is an error. */
  fields(known?: string[]): Map<string, Setting> {
    if (this.node.type !== 'object') this.fail('must be an object, in { }.');
    const fields = new Map<string, Setting>();
    for (const { children: [name, value] = [] } of this.node.children ?? []) {
      const key = String(name?.value);
      const field = new Setting(this.file, value as Node, this.key ? `${this.key}.${key}` : key);
      if (known && !known.includes(key))
        field.fail(`is not a setting. Did you mean "${closest(key.slice(0, 40), known)}"?`);
      if (fields.has(key)) field.fail('is given twice. Keep one.');
      fields.set(key, field);
    }
    return fields;
  }

  items(): Setting[] {
    if (this.node.type !== 'array') this.fail('must be a list, in [ ].');
    return (this.node.children ?? []).map((node, index) => new Setting(this.file, node, `${this.key}[${index}]`));
  }

  text(form = /\S/, described = 'text that is not empty'): string {
    if (this.node.type !== 'string' || !form.test(this.node.value)) this.fail(`must be ${described}.`);
    return this.node.value;
  }

  oneOf<Name extends string>(names: readonly Name[]): Name {
    return names.includes(this.node.value) ? this.node.value : this.fail(`must be one of ${names.join(', ')}.`);
  }

  pattern(source = this.text(), flags = RE2JS.CASE_INSENSITIVE): Pattern {
    if (source.length > LONGEST_PATTERN) this.fail(`is longer than ${LONGEST_PATTERN} characters. Split it.`);
    try {
      const compiled = RE2JS.compile(source, flags);
      return { test: (text) => compiled.matcher(text).find() };
    } catch (error) {
      return this.fail(
        `is not an RE2 pattern, which has no lookaround or backreferences: ${(error as Error).message}.`,
      );
    }
  }

  /** One glob or a list of them, with these patterns before and after. */
  globs(before: string, after: string, form?: RegExp, described?: string): Pattern {
    const globs = this.node.type === 'array' ? this.items() : [this];
    if (globs.length === 0) this.fail('must not be empty.');
    for (const glob of globs)
      if (/\{[^{},]*,/.test(glob.text()))
        glob.fail('has choices in { }, which globs do not take. Give a list of globs.');
    const sources = globs.map((glob) =>
      glob
        .text(form, described)
        .replaceAll('\\', '/')
        .replace(/^\.\/|(?<=.)\/$/g, '')
        .replace(
          /\*\*\/|\*\*|\W/g,
          (sign) => ({ '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' })[sign] ?? RE2JS.quote(sign),
        ),
    );
    return this.pattern(`${before}(?:${sources.join('|')})${after}`);
  }
}

function ruleOf(setting: Setting, earlier: TeamRule[]): TeamRule {
  const fields = setting.fields(RULE_KEYS);
  const needed = (key: string): Setting => fields.get(key) ?? setting.fail(`has no "${key}". Add it.`);
  const id = needed('id').text(
    /^(?!risk\/)[a-z0-9][a-z0-9/_-]*$/,
    'lower-case letters, digits, -, _ and /, not starting with "risk/"',
  );
  if (earlier.some((rule) => rule.id === id)) needed('id').fail('is the id of an earlier rule. Choose another.');
  if (!CONDITIONS.some((key) => fields.has(key)))
    setting.fail(`has no condition. Add one of ${CONDITIONS.join(', ')}.`);
  if (!fields.has('path')) fields.get('access')?.fail('needs a "path" beside it.');
  return {
    id,
    severity: needed('severity').oneOf(SEVERITIES),
    reason: needed('reason').text(),
    type: fields.get('type')?.text(/^[a-z0-9_]+$/, 'lower-case letters, digits and _'),
    advice: fields.get('advice')?.text(),
    program: fields.get('program')?.globs('^', '$', /^\S+$/, 'a program\'s name alone. Put its arguments in "args"'),
    args: fields.get('args')?.pattern(undefined, 0),
    path: fields.get('path')?.globs('^', '(?:/|$)'),
    access: fields.get('access')?.oneOf(['read', 'write', 'delete'] as const),
    host: fields.get('host')?.globs('(?:^|\\.)', '$', /^[^\s/]+$/, HOST_NAME),
    tool: fields.get('tool')?.globs('^', '$'),
  };
}

function addAllowed({ allow }: Config, servers?: Setting, hosts?: Setting, commands?: Setting): void {
  for (const item of servers?.items() ?? []) allow.mcpServers.push(item.text().trim().toLowerCase());
  for (const item of hosts?.items() ?? [])
    allow.hosts.push(
      item
        .text(/^(?:\*?\.)?[^\s/*]+$/, HOST_NAME)
        .toLowerCase()
        .replace(/^\*?\./, ''),
    );
  for (const item of commands?.items() ?? []) allow.commands.push(item.pattern());
}

/** Adds one file's settings. A file is steerlog's by its name or its keys; in SessionTrail's, unknown keys are ignored. */
export function addSettings(config: Config, path: string, text: string): void {
  const file = { path, text };
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new SteerlogError(`${path} is nested too deeply to be settings.`);
  }
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    new Setting(file, { type: 'null', ...error }, '').fail(`is not valid JSON here: ${cause}.`);
  }
  if (!tree) return;
  const root = new Setting(file, tree, '');
  const any = root.fields();
  if (
    !path.endsWith('steerlog.json') &&
    (path.endsWith('.sessiontrail.json') || !(any.has('rules') || any.has('allow')))
  ) {
    addAllowed(config, any.get('allowedMcpServers'), any.get('allowedNetworkHosts'), any.get('benignShellPatterns'));
    return;
  }
  const fields = root.fields(['rules', 'allow', '$schema']);
  for (const item of fields.get('rules')?.items() ?? []) config.rules.push(ruleOf(item, config.rules));
  const allow = fields.get('allow')?.fields(['mcpServers', 'hosts', 'commands']);
  addAllowed(config, allow?.get('mcpServers'), allow?.get('hosts'), allow?.get('commands'));
}
