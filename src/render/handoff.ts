import { plural } from '../common/text.ts';
import type { Standing } from '../model/report/lessons.ts';
import type { Renderer } from './artifact.ts';
import { markdown } from './escape.ts';
import {
  failingLine,
  lessonSections,
  type Section,
  sectionsText,
  someNames,
  unfinishedLine,
  untrustedNotice,
} from './memory.ts';

const FILES_SHOWN = 12;

function commitsLine({ commits, commitCount }: Standing): string | false {
  const others = commitCount - commits.length;
  if (commits.length === 0) return others > 0 && `Made ${plural(others, 'commit')}.`;
  return `Committed ${someNames(commits, commits.length)}${others > 0 ? ` and ${others} more` : ''}.`;
}

function sectionsOf(standing: Standing): Section[] {
  const { opening, goal, lastRequest, changed, passing, uncommitted, conflicts, unfinished } = standing;
  const sections: Record<string, (string | false | null)[]> = {
    Goal: [
      opening && `The session began with: "${opening.text}"`,
      goal && `${opening ? 'The latest task' : 'The task'}: "${goal.text}"`,
      !goal &&
        `The task could not be quoted: it is long, or was pasted. \`steerlog show ${standing.session.slice(0, 8)}\` prints the session.`,
      lastRequest && `The user's last words: "${lastRequest.text}"`,
    ],
    "Decisions, in the user's words": standing.decisions.map(({ text }) => text),
    Done: [
      changed.length > 0 && `Changed ${someNames(changed, FILES_SHOWN)}.`,
      commitsLine(standing),
      passing.length > 0 && `Passed after the last edit: ${someNames(passing, passing.length)}.`,
    ],
    'Still failing': [
      ...standing.failing.map(failingLine),
      ...standing.unresolved.map(({ text }) => `No fix was seen for: "${text}"`),
    ],
    'Under way': [unfinished && unfinishedLine(unfinished)],
    'Merge conflicts': [conflicts.length > 0 && someNames(conflicts, FILES_SHOWN)],
    'Not committed': [
      uncommitted === null
        ? 'Unknown: git could not be asked.'
        : uncommitted.length > 0 && someNames(uncommitted, FILES_SHOWN),
    ],
    'Next step': [standing.next ?? 'No open work was seen. Ask the user what comes next.'],
  };
  return Object.entries(sections)
    .map(([heading, lines]) => ({ heading, lines: lines.filter((line) => typeof line === 'string') }))
    .filter(({ lines }) => lines.length > 0);
}

export const renderHandoff: Renderer = (report) => {
  const { standing, project, memory } = report;
  const name = markdown(project.name);
  if (!standing) return `Nothing to hand over for ${name}: ${untrustedNotice(report) || 'no session has a prompt'}.\n`;
  const where = [
    `session ${standing.session.slice(0, 8)}`,
    memory.lastSeen?.slice(0, 10),
    standing.branch && `branch \`${standing.branch}\``,
  ];
  return `# Handoff for ${name} (${markdown(where.filter(Boolean).join(', '))})\n${sectionsText([...sectionsOf(standing), ...lessonSections(report)])}`;
};
