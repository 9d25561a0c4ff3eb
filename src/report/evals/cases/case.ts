import { describeCheck } from '../../../checks/check.ts';
import { sumBy, unique } from '../../../common/collections.ts';
import { excerpt, isoTime } from '../../../common/text.ts';
import type { EvalCase } from '../../../model/report/evals.ts';
import type { FailureType } from '../../../model/report/failures.ts';
import type { Deeds } from '../deed.ts';
import { cutAt } from '../input/so-far.ts';
import { threadOf } from '../input/thread.ts';
import { portable } from '../step.ts';
import type { Checkout } from './checkout.ts';
import type { Draft } from './draft.ts';
import { rubricOf } from './rubric.ts';

/** What a case needs to know beyond its own mistake. */
export interface Setting {
  deeds: Deeds;
  checkout: Checkout;
  isUntrusted: boolean;
}

const NODES_NAMED = 12;

const TYPES: Partial<Record<FailureType, EvalCase['type']>> = {
  ignored_constraint: 'constraint_preservation',
  misunderstood_goal: 'instruction_following_regression',
  format_violation: 'instruction_following_regression',
  underbuilt_solution: 'instruction_following_regression',
  scope_drift: 'scope_drift_detection',
  overbuilt_solution: 'scope_drift_detection',
  wrong_tool_choice: 'tool_choice_regression',
  dependency_or_environment_mismatch: 'tool_choice_regression',
  hallucinated_file_or_path: 'tool_error_recovery',
  security_or_privacy_risk: 'privacy_boundary_preservation',
  user_rejected_action: 'tool_permission_regression',
};

/** The first of the `repeats` stands for all. */
export function caseOf(repeats: [Draft, ...Draft[]], { deeds, checkout, isUntrusted }: Setting): EvalCase {
  const [{ id, mistake, proof, stop, input, rejected, accepted }] = repeats;
  const { turn, words, type } = mistake;
  const { session, events } = turn;
  const relative = (text: string): string => portable(text, deeds.rootsOf(session));
  const event = stop?.action.call ?? events[cutAt(turn, stop)] ?? turn.prompt;
  const rubric = proof ? null : relative(rubricOf(mistake));
  const nodes = repeats.flatMap((repeat) => [repeat.mistake.turn, ...repeat.mistake.answers]);
  return {
    id,
    source: 'steerlog',
    type: TYPES[type] ?? 'correction_adherence',
    task: excerpt(relative(threadOf(turn)[0].text.slice(0, 1000)), 100),
    context: `${session.origin.agent}, ${isoTime(event?.ts)?.slice(0, 10) ?? 'undated'}`,
    input: input(),
    expected_behavior: proof?.checks.map(describeCheck) ?? [excerpt(rubric ?? '', 160)],
    failure_mode: type,
    sourceNodeIds: unique(nodes.map((node) => node.id)).slice(0, NODES_NAMED),
    // A correction and a finding can tell of one step.
    count: sumBy(
      new Map(repeats.map((repeat) => [repeat.mistake.turn, repeat])).values(),
      (repeat) => repeat.mistake.hallucination?.sessionIds.length ?? 1,
    ),
    checks: proof?.checks ?? [],
    needsJudge: !proof,
    rubric,
    scope: proof?.scope ?? 'task',
    rejected,
    userWords: words ? excerpt(relative(words.slice(0, 2000)), 300) : null,
    accepted: accepted || null,
    commit: checkout.commit ?? null,
    branch: turn.prompt?.branch ?? session.branch ?? null,
    replayable: checkout.uncommitted.length === 0,
    untrusted: isUntrusted || undefined,
    origin: {
      session: session.id,
      time: isoTime(event?.ts),
      location: { file: event?.file ?? session.file, line: event?.line ?? 0 },
      uncommitted: checkout.uncommitted,
      editedAt: isoTime(checkout.editedAt),
    },
  };
}
