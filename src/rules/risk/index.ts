import { commandLine } from '../../actions/args.ts';
import { pathFrom } from '../../actions/scope.ts';
import { afresh } from '../../common/afresh.ts';
import { groupBy, unique } from '../../common/collections.ts';
import { stableId } from '../../common/ids.ts';
import { isInside, normalizePath } from '../../common/paths.ts';
import { rankOf } from '../../common/severity.ts';
import { excerpt, plural } from '../../common/text.ts';
import type { Action } from '../../model/action.ts';
import type { Findings, Recall, Story } from '../../model/analysis.ts';
import type { Config } from '../../model/config.ts';
import type { Call, Event, Reply } from '../../model/event.ts';
import type { Location } from '../../model/report/common.ts';
import type { Risk } from '../../model/report/risks.ts';
import type { Session } from '../../model/session.ts';
import type { Turn } from '../../model/turn.ts';
import { RULES } from './list.ts';
import { isVast } from './places.ts';
import type { Rule } from './rule.ts';
import { teamRule } from './team-rule.ts';
import { Trail } from './trail.ts';
import { type Sighting, Watch } from './watch.ts';
import { worstOf } from './weigh.ts';
import { reasonFor } from './wording.ts';

export interface RiskOptions {
  config?: Config;
  /** The one folder that counts as the project, in place of its checkouts and each session's own folder. */
  boundary?: string;
  recall?: Recall;
}

const LONGEST_EVIDENCE = 240;

export const locationOf = (session: Session, { file, line }: Event): Location => ({ file: file ?? session.file, line });

export const typeOf = ({ kind, id }: Rule): string => kind ?? id.replace(/^risk\//, '').replace(/\W/g, '_');

export const rulesWith = (config?: Config): Rule[] => [...RULES, ...(config?.rules ?? []).map(teamRule)];

function rootsOf({ project }: Story, session: Session, boundary: string | undefined): string[] {
  const cwd = normalizePath(session.cwd ?? '');
  const own =
    boundary === undefined
      ? [cwd, ...project.roots.map(normalizePath)].filter((root) => root && !isVast(root))
      : [boundary];
  // A worktree kept inside its repository belongs to it.
  const outer = own
    .flatMap((root) => /^(.+?)\/\.(?:claude\/)?worktrees\//.exec(root)?.[1] ?? [])
    .filter((root) => !isVast(root));
  // The outermost checkout comes first, so that paths are shown from there.
  return unique(own.filter((root) => !own.some((other) => other !== root && isInside(other, root))).concat(outer));
}

function evidenceOf(event: Call | Reply, { command, hit }: Sighting): string {
  if (event.kind === 'reply') return hit.target;
  const { tool, path, url, changes, input } = event;
  const change = changes?.find((candidate) => hit.target.endsWith(candidate.path)) ?? changes?.[0];
  if (event.command === undefined) return `${tool} ${path ?? url ?? change?.path ?? input ?? ''}`;
  if (event.command.length <= LONGEST_EVIDENCE || !command) return event.command;
  // `cat` alone would not show the deed.
  const redirect = command.redirects.find(
    ({ operator, target }) => operator.includes('>') && pathFrom(command.cwd, target) === hit.target,
  );
  const { program, args, via } = command;
  // `$@` stands for what xargs passes on, and is nowhere in the transcript.
  const line =
    via?.includes('xargs') && args.includes('$@')
      ? `xargs ${commandLine({ program, args: args.filter((arg) => arg !== '$@') })}`
      : commandLine(command);
  return redirect ? `${excerpt(line, 100)} ${redirect.operator} ${redirect.target}` : line;
}

function notCheckedIn({ actions, sessions }: Story, boundary: string | undefined): string[] {
  const unparsed = actions.filter((action) => action.unparsed);
  const [first] = unparsed;
  const blind = sessions.filter(({ origin }) => origin.notRecorded.includes('toolUses')).length;
  const sentences: string[] = [];
  if (first) {
    const { file, line } = locationOf(first.session, first.call);
    sentences.push(
      `${plural(unparsed.length, 'shell command')} could not be parsed in full, so not all of ${unparsed.length > 1 ? 'them were' : 'it was'} checked (first: ${file}:${line}).`,
    );
  }
  if (blind > 0)
    sentences.push(
      `The format of ${plural(blind, 'session')} does not record tool calls, so only what the text itself shows was checked.`,
    );
  const rootless = new Set(
    actions.filter(({ session }) => (boundary ?? session.cwd) === undefined).map(({ session }) => session),
  ).size;
  if (rootless > 0)
    sentences.push(
      `No folder is on record for ${plural(rootless, 'session')}, so changes outside the project could not be told from those inside. Name it with \`audit --repo\`.`,
    );
  return sentences;
}

/** It is given nothing but the session, the trail's folders and the settings, so its result can be recalled. */
function risksOf(session: Session, actions: Action[], trail: Trail, watch: Watch, config?: Config): Risk[] {
  const byKey = new Map<string, Risk>();

  function record(event: Call | Reply, sightings: Sighting[]): void {
    const outcome = event.kind === 'call' ? event.outcome : 'ok';
    for (const sighting of worstOf(sightings, trail, config)) {
      const { rule, hit, stance, severity, allowed } = sighting;
      const key = `${rule.id} ${severity} ${outcome} ${hit.deed}`;
      const earlier = byKey.get(key);
      if (earlier) {
        earlier.count++;
        continue;
      }
      const risk: Risk = {
        id: stableId('risk', session.id, event.id, rule.id),
        ruleId: rule.id,
        type: typeOf(rule),
        severity,
        reason: reasonFor(excerpt(hit.deed, 300), outcome, stance, event.kind === 'call' && event.verb === 'shell'),
        target: excerpt(hit.target, 200),
        evidence: excerpt(evidenceOf(event, sighting), LONGEST_EVIDENCE),
        outcome,
        asked: stance === 'asked',
        count: 1,
        session: session.id,
        nodeId: null,
        toolUseId: event.id,
        location: locationOf(session, event),
      };
      if (allowed) risk.allowed = true;
      if (hit.after) risk.related = { note: hit.after.note, location: locationOf(session, hit.after.action.call) };
      if (hit.data) risk.data = hit.data;
      byKey.set(key, risk);
    }
  }

  let next = 0;
  for (let index = 0; index < session.events.length; index++) {
    const event = session.events[index] as Event;
    if (event.kind === 'prompt') trail.hear(event);
    else if (event.kind === 'call' || (event.kind === 'reply' && !event.subagent)) {
      const sightings =
        event.kind === 'call' ? watch.action(actions[next++] as Action, trail) : watch.reply(event, trail);
      if (sightings.length > 0) record(event, sightings);
    }
  }
  return [...byKey.values()];
}

function linkToTurns(risks: Risk[], turns: Turn[] = []): void {
  const byLine = groupBy(risks, ({ location }) => location.line);
  for (const { id, events } of risks.length > 0 ? turns : [])
    for (const event of events)
      byLine.get(event.line)?.forEach((risk) => {
        if (risk.toolUseId === event.id) risk.nodeId = id;
      });
}

/** What the agent did or tried that a person may want to know of, worst first. */
export function findRisks(story: Story, { config, boundary, recall = afresh }: RiskOptions = {}): Findings<Risk> {
  const watch = new Watch(rulesWith(config));
  const actions = groupBy(story.actions, ({ session }) => session);
  const turns = groupBy(story.turns, ({ session }) => session);
  const findings = story.sessions.flatMap((session) => {
    const roots = rootsOf(story, session, boundary);
    const hasRoot = (boundary ?? session.cwd) !== undefined;
    const risks = recall(session, 'risks', [roots, hasRoot, config?.files], () =>
      risksOf(session, actions.get(session) ?? [], new Trail(session, roots, hasRoot), watch, config),
    );
    linkToTurns(risks, turns.get(session));
    return risks;
  });
  findings.sort((a, b) => rankOf(b.severity) - rankOf(a.severity));
  return { findings, notChecked: notCheckedIn(story, boundary) };
}
