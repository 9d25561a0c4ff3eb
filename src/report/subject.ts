import { EXIT, SteerlogError } from '../common/errors.ts';
import { plural } from '../common/text.ts';
import type { Location } from '../model/report/common.ts';
import type { Report } from '../model/report/report.ts';
import type { Risk } from '../model/report/risks.ts';

/** What an id stands for, and the part of the record to show with it. */
export interface Subject {
  id: string;
  title: string;
  facts: Record<string, string | null | undefined>;
  /** Whole turns, or a whole session. With `focus`, only the steps around those lines. */
  nodeIds?: (string | null | undefined)[];
  session?: string;
  focus?: Location[];
}

function ofRisk(risk: Risk, advice: string | undefined): Subject {
  const { id, severity, ruleId, reason, target, outcome, asked, count, related, judge, session, location } = risk;
  const facts = {
    Rule: `${ruleId} (${severity})`,
    Target: target,
    Outcome: outcome,
    Asked: asked ? 'yes' : 'no',
    Repeated: count > 1 ? `${count} times in this session` : undefined,
    Before: related && `${related.note} (line ${related.location.line})`,
    Judge: judge && `${judge.model}: ${judge.reason}`,
    Advice: advice,
  };
  return { id, title: reason, facts, session, focus: related ? [location, related.location] : [location] };
}

function subjectsIn(report: Report, adviceFor: (ruleId: string) => string | undefined): Subject[] {
  return [
    ...report.sessions.map(({ id, title, agent, branch, promptCount, toolUses, files }) => ({
      id,
      title: title ?? 'A session',
      facts: {
        Agent: agent,
        Branch: branch,
        Size: `${plural(promptCount, 'prompt')}, ${plural(toolUses, 'tool call')}`,
        File: files[0],
      },
      session: id,
    })),
    ...report.nodes.map(({ id, title, kind, status, parentId }) => ({
      id,
      title,
      facts: { Kind: kind, Status: status, After: parentId },
      nodeIds: [id],
    })),
    ...report.risks.findings.map((risk) => ofRisk(risk, adviceFor(risk.ruleId))),
    ...report.hallucinations.findings.map(({ id, summary, evidence, status, replacement, nodeId, location }) => ({
      id,
      title: summary,
      facts: { Evidence: evidence, Status: status.replace('_', ' '), Instead: replacement },
      nodeIds: [nodeId],
      focus: [location],
    })),
    ...report.failures.map(({ id, summary, type, evidence, lesson, firstSeenNodeId, correctedByNodeId }) => ({
      id,
      title: summary,
      facts: { Type: type, Evidence: evidence, Lesson: lesson },
      nodeIds: [firstSeenNodeId, correctedByNodeId],
    })),
    ...report.chains.map(({ id, summary, failureType, failureNodeId, correctionNodeIds, resolvedNodeId }) => ({
      id,
      title: summary,
      facts: { Type: failureType, Resolved: resolvedNodeId ?? 'no' },
      nodeIds: [failureNodeId, ...correctionNodeIds, resolvedNodeId],
    })),
    ...report.lessons.map(({ id, text, kind, note, leftOut, nodeIds }) => ({
      id,
      title: text,
      facts: { Kind: kind, Basis: note, Memory: leftOut ? `left out: ${leftOut}` : 'in it' },
      nodeIds,
    })),
    ...report.evals.map(({ id, task, type, expected_behavior, sourceNodeIds }) => ({
      id,
      title: task,
      facts: { Type: type, Expects: expected_behavior.join('; ') },
      nodeIds: sourceNodeIds,
    })),
  ];
}

/** The one thing in the report that has this id, or whose id starts with it. */
export function findSubject(report: Report, id: string, adviceFor: (ruleId: string) => string | undefined): Subject {
  const subjects = subjectsIn(report, adviceFor);
  const exact = subjects.find((subject) => subject.id === id);
  const matches = exact ? [exact] : subjects.filter((subject) => subject.id.startsWith(id));
  const [only, second] = matches;
  if (only && !second) return only;
  if (only)
    throw new SteerlogError(
      `${matches.length} ids start with "${id}", such as ${only.id} and ${second?.id}. Give more of it.`,
      EXIT.usage,
    );
  throw new SteerlogError(
    `Nothing has the id "${id}". Give the same input flags as the run that printed it, such as --file. \`steerlog sessions\` and \`steerlog audit\` list ids.`,
  );
}
