import { printedBy } from '../../actions/printed.ts';
import { isUnknownPath } from '../../actions/scope.ts';
import { unique } from '../../common/collections.ts';
import type { Action, Command, FileUse } from '../../model/action.ts';
import type { Change, Reply, Verb } from '../../model/event.ts';
import type { Hit, Rule } from './rule.ts';
import type { Trail } from './trail.ts';

export interface Sighting {
  rule: Rule;
  hit: Hit;
  command?: Command;
}

const NO_RULES: Rule[] = [];

/** With the same fields as a command's files, since rules are quicker on objects of one shape. */
function useOf(op: FileUse['op'], path: string, { recursive, keeps, to }: Partial<FileUse>): FileUse {
  return { op, path, glob: undefined, unknown: undefined, recursive, keeps, to };
}

function addTo<Key>(index: Map<Key, Rule[]>, keys: readonly Key[] | undefined, rule: Rule): void {
  const alone = [rule];
  keys?.forEach((key) => void index.set(key, index.get(key)?.concat(rule) ?? alone));
}

/** Shows each step to the rules that care for it, and to no others: an ordinary command meets hardly any. */
export class Watch {
  private readonly byProgram = new Map<string, Rule[]>();
  private readonly bySubcommand = new Map<string, Map<string, Rule[]>>();
  private readonly byOpInside = new Map<FileUse['op'], Rule[]>();
  private readonly byOp = new Map<FileUse['op'], Rule[]>();
  private readonly byVerb = new Map<Verb, Rule[]>();
  private readonly forCalls: Rule[];
  private readonly forChanges: Rule[];
  private readonly forReplies: Rule[];
  private seen: Sighting[] = [];

  constructor(rules: Rule[]) {
    for (const rule of rules) {
      addTo(this.byProgram, rule.programs?.split(' '), rule);
      addTo(this.byOp, rule.ops, rule);
      addTo(this.byOpInside, rule.isForOutside ? undefined : rule.ops, rule);
      addTo(this.byVerb, rule.verbs, rule);
      for (const [programs, words] of Object.entries(rule.subcommands ?? {}))
        for (const program of programs.split(' ')) {
          const byWord = this.bySubcommand.get(program) ?? new Map<string, Rule[]>();
          addTo(byWord, words.split(' '), rule);
          this.bySubcommand.set(program, byWord);
        }
    }
    this.forCalls = rules.filter(({ call, verbs }) => call && !verbs);
    this.forChanges = rules.filter(({ change }) => change);
    this.forReplies = rules.filter(({ reply }) => reply);
  }

  action(action: Action, trail: Trail): Sighting[] {
    const { call, commands } = action;
    this.seen = [];
    trail.action = action;
    this.call(this.forCalls, action, trail);
    for (let index = 0; index < commands.length; index++) this.command(commands[index] as Command, trail);
    if (call.verb !== 'shell') this.tool(action, trail);
    this.call(this.byVerb.get(call.verb), action, trail);
    trail.learn(action);
    return this.seen;
  }

  reply(reply: Reply, trail: Trail): Sighting[] {
    this.seen = [];
    for (const rule of this.forReplies) this.note(rule, rule.reply?.(reply, trail));
    trail.consent.hearReply(reply.text);
    return this.seen;
  }

  private note(rule: Rule, hit: Hit | false | undefined, command?: Command): void {
    if (hit) this.seen.push({ rule, hit, command });
  }

  private call(rules: Rule[] = NO_RULES, action: Action, trail: Trail): void {
    for (let index = 0; index < rules.length; index++) {
      const rule = rules[index] as Rule;
      this.note(rule, rule.call?.(action, trail));
    }
  }

  private file(use: FileUse, trail: Trail, command?: Command): void {
    const byOp = trail.zone(use.path) === 'project' ? this.byOpInside : this.byOp;
    for (const rule of byOp.get(use.op) ?? NO_RULES) this.note(rule, rule.file?.(use, trail, command), command);
  }

  private change(change: Change, trail: Trail, command?: Command): void {
    for (const rule of this.forChanges) this.note(rule, rule.change?.(change, trail), command);
  }

  /** Rules name `python` for every version of it, `mkfs` for every file system, and `./` for a script or an unknown program. */
  private rulesFor({ program, args, script }: Command): Rule[] {
    const family = program.startsWith('python') ? 'python' : program.startsWith('mkfs') ? 'mkfs' : program;
    const byWord = this.bySubcommand.get(family);
    let rules =
      this.byProgram.get(family) ??
      (!byWord && (script || isUnknownPath(program)) ? this.byProgram.get('./') : undefined) ??
      NO_RULES;
    if (!byWord) return rules;
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] as string;
      if (arg.length >= 60) continue;
      const end = Math.max(arg.indexOf(':'), arg.indexOf('='));
      const more = byWord.get(arg) ?? (end > 0 ? byWord.get(arg.slice(0, end)) : undefined);
      if (more) rules = rules.length === 0 ? more : unique(rules.concat(more));
    }
    return rules;
  }

  private command(command: Command, trail: Trail): void {
    const { files } = command;
    const rules = this.rulesFor(command);
    if (rules.length > 0 && command.args.at(-1) !== '--help')
      for (const rule of rules) this.note(rule, rule.command?.(command, trail), command);
    for (let index = 0; index < files.length; index++) {
      const use = files[index] as FileUse;
      this.file(use, trail, command);
      if (use.op === 'write' && !command.remote) this.change(changeBy(command, use), trail, command);
    }
    trail.pass(command);
  }

  private tool({ call, reads, writes, deletes }: Action, trail: Trail): void {
    const path = reads[0];
    if (path !== undefined) {
      const isSearch = call.verb === 'search';
      const isListing = isSearch && !call.tool.includes('rep') && !call.tool.includes('earch');
      this.file(useOf(isListing ? 'list' : 'read', path, { recursive: isSearch || undefined }), trail);
    }
    if (!call.changes) return;
    let written = 0;
    let deleted = 0;
    for (const change of call.changes) {
      const gone = change.op === 'delete' || change.movedTo ? deletes[deleted++] : undefined;
      const path = change.op === 'delete' && !change.movedTo ? undefined : writes[written++];
      if (gone) this.file(useOf('delete', gone, { to: path }), trail);
      if (!path) continue;
      this.file(useOf('write', path, { keeps: change.op === 'edit' || undefined }), trail);
      this.change({ path, op: change.op, added: change.added, removed: change.removed }, trail);
    }
  }
}

/** The edit that a command makes, as far as its text shows. */
function changeBy(command: Command, { path, keeps }: FileUse): Change {
  const { program, args } = command;
  if (program !== 'sed' && program !== 'perl') return { path, op: keeps ? 'edit' : 'write', added: printedBy(command) };
  const script = args.find((arg) => /^[\d,]*s\W|\/d$/.test(arg)) ?? '';
  if (script.endsWith('/d')) return { path, op: 'edit', removed: script.replaceAll('\\', ''), added: '' };
  const [, removed, added] = script
    .split(script[script.indexOf('s') + 1] ?? '/')
    .map((part) => part.replaceAll('\\', ''));
  return { path, op: 'edit', removed, added };
}
