import { stableId } from '../common/ids.ts';
import { isAlarm } from '../common/severity.ts';
import { excerpt, plural } from '../common/text.ts';
import { changedFiles } from '../lineage/work.ts';
import type { Analysis } from '../model/analysis.ts';
import type { TurnChain } from '../model/chain.ts';
import type { Chain, Failure, FailureType } from '../model/report/failures.ts';
import type { Turn } from '../model/turn.ts';
import { chainOf, filesPhrase, HIGH } from './chains.ts';
import { subjectOf } from './rejections.ts';
import { findSetbacks } from './setbacks.ts';
import { modelOf } from './usage.ts';

/** A failure before it has an id. */
interface Finding extends Pick<Failure, 'type' | 'tier' | 'confidence' | 'summary' | 'evidence'> {
  turn: Turn;
  correctedBy?: Turn;
}

/** What the transcript itself records is no guess. */
const RECORDED = { tier: 'verified', confidence: 1 } as const;

const WHAT_WENT_WRONG: Partial<Record<FailureType, string>> = {
  ignored_constraint: 'The agent broke a rule that it had been given',
  misunderstood_goal: 'The agent misread what was wanted',
  scope_drift: 'The agent did what was not asked for',
  wrong_tool_choice: 'The user wanted another tool or approach',
  hallucinated_file_or_path: 'The agent stated something that was not so',
  repeated_failed_fix: 'The problem remained after a fix',
  overbuilt_solution: 'The work was more than was needed',
  underbuilt_solution: 'The work was incomplete',
  security_or_privacy_risk: 'The user saw a risk to security or privacy',
  dependency_or_environment_mismatch: "The work did not fit the user's environment",
  format_violation: 'The wording, naming or layout was not as wanted',
  user_frustration: 'The user lost patience',
  abandoned_path: 'The user had the work undone',
  user_rejected_action: 'The user declined a call',
  defect: 'The work did not work',
};

function ofChain({ wrong, corrections, resolved, type, confidence }: TurnChain): Finding {
  const [first] = corrections;
  const outcome = `${plural(corrections.length, 'correction')}, ${resolved ? 'resolved' : 'not seen resolved'}`;
  const isRecorded = first.prompt?.via === 'decline' || first.reverts.length > 0;
  return {
    type,
    tier: isRecorded || confidence >= HIGH ? 'confirmed' : 'inferred',
    confidence,
    turn: wrong,
    correctedBy: first,
    summary: `${WHAT_WENT_WRONG[type]} (${outcome}).`,
    evidence: excerpt(first.text, 200),
  };
}

/** Declines and abandoned work that no chain tells of. */
function ofDecisions({ turns, chains, project }: Analysis): Finding[] {
  const corrections = new Set(chains.flatMap((chain) => chain.corrections));
  const told = new Set(chains.flatMap(({ wrong, corrections }) => [wrong, ...corrections.flatMap((c) => c.reverts)]));
  const reverters = new Map(turns.flatMap((turn) => turn.reverts.map((undone) => [undone, turn])));
  const findings: Finding[] = [];
  for (const [index, turn] of turns.entries()) {
    const next = turns[index + 1]?.previous === turn ? turns[index + 1] : undefined;
    // Sending a plan back, or skipping a question, is how those tools are meant to be used.
    const declined = turn.actions.findLast(
      ({ call }) => call.outcome === 'declined' && call.verb !== 'plan' && call.verb !== 'ask',
    );
    if (declined && !(next && corrections.has(next))) {
      findings.push({
        ...RECORDED,
        type: 'user_rejected_action',
        turn: turn.kind === 'rejection' ? (turn.previous ?? turn) : turn,
        correctedBy: turn.kind === 'rejection' ? turn : next,
        summary: `${WHAT_WENT_WRONG.user_rejected_action}.`,
        evidence: `${declined.call.tool}: ${excerpt(subjectOf(declined.call), 180)}`,
      });
    }
    if (turn.status === 'abandoned' && !told.has(turn) && changedFiles(turn).size > 0) {
      const correctedBy = reverters.get(turn);
      findings.push({
        ...(correctedBy ? { tier: 'high', confidence: 0.8 } : RECORDED),
        type: 'abandoned_path',
        turn,
        correctedBy,
        summary: `Work on ${filesPhrase(turn, project)} was ${correctedBy ? 'undone' : 'left behind by a rewind'}.`,
        evidence: excerpt((correctedBy ?? turn).text, 200),
      });
    }
  }
  return findings;
}

function ofSetbacks({ turns }: Analysis): Finding[] {
  const refusedIn = turns.filter(({ events }) => events.some(({ kind }) => kind === 'refusal'));
  const refusals = refusedIn.flatMap((turn): Finding[] => {
    const refusal = turn.events.find((event) => event.kind === 'refusal');
    const evidence = refusal && (excerpt(refusal.text, 200) || 'It gave no text.');
    return evidence ? [{ ...RECORDED, type: 'model_refused', turn, summary: 'The model refused.', evidence }] : [];
  });
  const setbacks = findSetbacks(turns).map(({ turn, action: { call }, tests }): Finding => {
    const isDenied = call.outcome === 'denied';
    const ending = tests
      ? 'still failed when the session ended'
      : `${isDenied ? 'was denied' : 'failed'}, and never succeeded later`;
    return {
      ...RECORDED,
      type: isDenied ? 'permission_denied' : 'tool_execution_failed',
      turn,
      summary: `\`${excerpt(tests ?? subjectOf(call), 100)}\` ${ending}.`,
      evidence: excerpt(call.output ?? call.outcome, 200),
    };
  });
  return [...refusals, ...setbacks];
}

/** Made-up references, and grave risks that nobody asked for. */
function ofRules({ turns, risks, hallucinations }: Analysis): Finding[] {
  if (hallucinations.findings.length === 0 && !risks.findings.some(isAlarm)) return [];
  const turnOf = new Map<string | null, Turn>(turns.map((turn) => [turn.id, turn]));
  const at = (nodeId: string | null, finding: Omit<Finding, 'turn'>): Finding[] => {
    const turn = turnOf.get(nodeId);
    return turn ? [{ ...finding, turn }] : [];
  };
  const checked = { tier: 'high', confidence: 0.9 } as const;
  return [
    ...hallucinations.findings.flatMap(({ nodeId, summary, evidence, basis }) =>
      at(nodeId, {
        ...(basis === 'transcript' ? RECORDED : checked),
        type: 'hallucinated_file_or_path',
        summary,
        evidence,
      }),
    ),
    ...risks.findings
      .filter((risk) => !risk.asked && isAlarm(risk))
      .flatMap(({ nodeId, reason, target, toolUseId }) => {
        const call = turnOf.get(nodeId)?.actions.find((action) => action.call.id === toolUseId)?.call;
        const evidence = excerpt(call?.command ?? target, 200);
        return at(nodeId, { ...checked, type: 'security_or_privacy_risk', summary: reason, evidence });
      }),
  ];
}

/** Ids come from content, and the same words can come twice. */
function distinct<Item extends { id: string }>(items: Item[]): Item[] {
  const counts = new Map<string, number>();
  return items.map((item) => {
    const count = (counts.get(item.id) ?? 0) + 1;
    counts.set(item.id, count);
    return count === 1 ? item : { ...item, id: stableId(item.id.split('_')[0] as string, item.id, String(count)) };
  });
}

export function findFailures(analysis: Analysis): { failures: Failure[]; chains: Chain[] } {
  const failures = [
    ...analysis.chains.map(ofChain),
    ...ofDecisions(analysis),
    ...ofSetbacks(analysis),
    ...ofRules(analysis),
  ]
    .sort((a, b) => a.turn.index - b.turn.index)
    .map(
      ({ type, tier, confidence, turn, correctedBy, summary, evidence }): Failure => ({
        id: stableId('failure', turn.text.slice(0, 500), evidence),
        type,
        tier,
        confidence,
        model: modelOf(turn),
        firstSeenNodeId: turn.id,
        correctedByNodeId: correctedBy?.id ?? null,
        summary,
        evidence,
        lesson: '',
        evalCandidate: false,
      }),
    );
  return {
    failures: distinct(failures),
    chains: distinct(analysis.chains.map((chain) => chainOf(chain, analysis.project))),
  };
}
