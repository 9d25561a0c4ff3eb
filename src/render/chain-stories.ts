import { posix } from 'node:path';
import { sumBy, unique } from '../common/collections.ts';
import { dollars, duration } from '../common/format.ts';
import { isAbsolutePath } from '../common/paths.ts';
import { excerpt, plural } from '../common/text.ts';
import type { Chain, FailureType } from '../model/report/failures.ts';
import type { Node } from '../model/report/tree.ts';
import { oncePerReport } from './artifact.ts';
import { dotted } from './markdown-parts.ts';

/** A correction chain, told as mistake, correction and fix. Backticks mark code. */
export interface ChainStory {
  id: string;
  label: string;
  isDoubtful: boolean;
  wrong: Node;
  mistake: string;
  corrections: Node[];
  resolved?: Node;
  fix: string;
  /** What the corrections cost. */
  costUsd: number;
  /** As in "2 corrections · $0.31 and 4 min to mend". */
  toll: string;
}

const LABELS: Record<FailureType, string> = {
  ignored_constraint: 'Ignored an instruction',
  misunderstood_goal: 'Misunderstood the goal',
  scope_drift: 'Went beyond the task',
  wrong_tool_choice: 'Wrong tool or approach',
  hallucinated_file_or_path: 'Said something untrue',
  repeated_failed_fix: 'The fix did not work',
  overbuilt_solution: 'Overbuilt',
  underbuilt_solution: 'Left something out',
  security_or_privacy_risk: 'Security or privacy',
  dependency_or_environment_mismatch: 'Wrong dependency or environment',
  format_violation: 'Wrong wording or layout',
  user_frustration: 'Frustration',
  abandoned_path: 'Approach dropped',
  user_rejected_action: 'Action declined',
  tool_execution_failed: 'A tool failed',
  model_refused: 'The model refused',
  permission_denied: 'Permission denied',
  defect: 'Did not work',
};

const FILES_NAMED = 2;

const asCode = (text: string): string => `\`${excerpt(text, 80).replaceAll('`', "'")}\``;

/** Agents write Markdown, whose headings and bold marks are only noise on one line. */
export const withoutEmphasis = (reply: string): string =>
  reply.includes('**') || reply.includes('## ') ? reply.replace(/(?<=^| )#{2,4} |\*\*(?![/.])/g, '') : reply;

/** A file's name says enough here, and its folders would fill the line. */
const withoutFolders = (text: string): string => text.replace(/`[^` ]{1,300}\/([^` /]+)`/g, '`$1`');

/** What the agent did in a turn, in a few words. */
function workOf({ filesTouched, actions, reply, apiErrors }: Node): string {
  if (filesTouched.length > 0) {
    // A file that was moved has one name in two places, and the agent's own notes lie outside the project.
    const inProject = filesTouched.filter((path) => path[0] !== '~' && !isAbsolutePath(path));
    const names = unique((inProject.length > 0 ? inProject : filesTouched).map((path) => posix.basename(path)));
    const named = names.slice(0, FILES_NAMED).map(asCode);
    const rest = names.length - named.length;
    return `Changed ${rest > 0 ? `${named.join(', ')} and ${plural(rest, 'more file')}` : named.join(' and ')}.`;
  }
  if (reply) return `Replied: "${excerpt(withoutEmphasis(reply), 140)}"`;
  const command = actions.findLast((action) => action.command && action.outcome === 'ok')?.command;
  if (command) return `Ran ${asCode(command)}.`;
  if (apiErrors) return `The request failed: "${excerpt(apiErrors.at(-1) ?? '', 140)}"`;
  return actions.length > 0 ? `Made ${plural(actions.length, 'tool call')}, and changed no file.` : 'Changed no file.';
}

function mistakeOf(wrong: Node): string {
  const last = wrong.actions.at(-1);
  if (last?.outcome !== 'declined') return workOf(wrong);
  // A question or a plan that was waved away says less than the work before it.
  if (!last.command && !last.file && (wrong.filesTouched.length > 0 || wrong.reply)) return workOf(wrong);
  return last.command
    ? `Tried to run ${asCode(last.command)}.`
    : `Tried ${last.tool}${last.file ? ` on ${asCode(last.file)}` : ''}.`;
}

/** After a declined command, the one that took its place says more than the files do. */
function fixOf({ fix }: Chain, wrong: Node, resolved: Node): string {
  const declined = wrong.actions.at(-1);
  const instead = resolved.actions.find(({ outcome }) => outcome === 'ok')?.command;
  if (declined?.outcome === 'declined' && declined.command && instead) return `Ran ${asCode(instead)}.`;
  return fix ? withoutFolders(fix) : workOf(resolved);
}

function storyOf(chain: Chain, nodes: Map<string | null, Node>): ChainStory[] {
  const wrong = nodes.get(chain.failureNodeId);
  if (!wrong) return [];
  const corrections = chain.correctionNodeIds.flatMap((id) => nodes.get(id) ?? []);
  const resolved = nodes.get(chain.resolvedNodeId);
  const costUsd = sumBy(corrections, (node) => node.costUsd ?? 0);
  const ms = sumBy(corrections, (node) => node.durationMs ?? 0);
  const spent = [costUsd > 0 && dollars(costUsd), ms >= 1000 && duration(ms)].filter(Boolean).join(' and ');
  return [
    {
      id: chain.id,
      label: LABELS[chain.failureType],
      isDoubtful: chain.confidence === 'low',
      wrong,
      mistake: mistakeOf(wrong),
      corrections,
      resolved,
      fix: resolved ? fixOf(chain, wrong, resolved) : 'No fix is on record.',
      costUsd,
      toll: dotted([corrections.length > 1 && plural(corrections.length, 'correction'), spent && `${spent} to mend`]),
    },
  ];
}

/** Those that took the most corrections first, and among equals the dearest. Doubtful ones come last. */
export const storiesOf = oncePerReport(({ chains, nodes }): ChainStory[] => {
  const byId = new Map<string | null, Node>(nodes.map((node) => [node.id, node]));
  return chains
    .flatMap((chain) => storyOf(chain, byId))
    .sort(
      (a, b) =>
        Number(a.isDoubtful) - Number(b.isDoubtful) ||
        b.corrections.length - a.corrections.length ||
        b.costUsd - a.costUsd,
    );
});
