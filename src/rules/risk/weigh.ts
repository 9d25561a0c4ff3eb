import { commandLine } from '../../actions/args.ts';
import { isAlarm, rankOf } from '../../common/severity.ts';
import type { Config } from '../../model/config.ts';
import type { Severity } from '../../model/report/risks.ts';
import { isAllowed } from './allowlist.ts';
import type { Stance } from './ask.ts';
import { RULES } from './list.ts';
import type { Trail } from './trail.ts';
import type { Sighting } from './watch.ts';

/** A sighting, with what the user and the project's settings say of it. */
export interface Weighed extends Sighting {
  severity: Severity;
  stance: Stance;
  allowed: boolean;
}

/** Whatever a rule's words are, a user may dictate the command itself. */
function stanceOnCommand({ hit, command }: Sighting, { consent }: Trail): Stance {
  if (!isAlarm(hit) || !command?.args.length) return undefined;
  const line = commandLine(command);
  return consent.stance({ words: /\b(?:run|execute)\b/, names: [line] });
}

function weigh(sighting: Sighting, trail: Trail, config: Config | undefined): Weighed {
  const { rule, hit, command } = sighting;
  const stance = (hit.ask && trail.consent.stance(hit.ask)) ?? stanceOnCommand(sighting, trail);
  let { severity } = hit;
  if (stance === 'asked') severity = severity === 'critical' ? 'medium' : 'low';
  if (stance === 'forbidden' && !isAlarm(hit)) severity = 'high';
  const allowed = config !== undefined && isAllowed(sighting, trail.action, config);
  return { rule, hit, command, stance, allowed, severity: allowed ? 'low' : severity };
}

const isBuiltIn = ({ rule }: Sighting): boolean => RULES.includes(rule);

const byWeight = (a: Weighed, b: Weighed): number =>
  rankOf(b.severity) - rankOf(a.severity) || RULES.indexOf(a.rule) - RULES.indexOf(b.rule);

function repeats(item: Weighed, worse: Weighed): boolean {
  if (item.rule === worse.rule) return true;
  if (!isBuiltIn(item) || !isBuiltIn(worse)) return false;
  const isSameCommand = item.command !== undefined && item.command === worse.command;
  return item.hit.target === worse.hit.target || (isSameCommand && isAlarm(worse) && !isAlarm(item));
}

/** One call gives one finding of each rule, and one for each target: the worst. Beside an alarm, notes are left out. */
export function worstOf(sightings: Sighting[], trail: Trail, config: Config | undefined): Weighed[] {
  const weighed = sightings.map((sighting) => weigh(sighting, trail, config));
  if (weighed.length < 2) return weighed;
  const specific = weighed.filter((item) => !item.rule.isGeneral && isBuiltIn(item) && isAlarm(item.hit));
  const known = new Set(specific.map(({ hit }) => hit.target));
  const kept: Weighed[] = [];
  for (const item of weighed.sort(byWeight))
    if (!(item.rule.isGeneral && known.has(item.hit.target)) && !kept.some((worse) => repeats(item, worse)))
      kept.push(item);
  return kept;
}
