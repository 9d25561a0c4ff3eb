import { stableId } from '../../common/ids.ts';
import type { LongRenderer, Renderer } from '../../render/artifact.ts';
import { boundedJson, boundedMarkdown } from '../../render/bounded.ts';
import { renderHandoff } from '../../render/handoff.ts';
import { renderLessons } from '../../render/lessons.ts';
import { whole } from '../../render/pieces.ts';
import { renderRejections } from '../../render/rejections-json.ts';
import { renderSecurity } from '../../render/security.ts';
import { renderTreeJson } from '../../render/tree-json.ts';
import { lessonsWith } from '../../report/lesson-search.ts';
import { securityOf } from '../../report/security.ts';
import { countOf, listCommands } from '../../report/shell-history/answers.ts';
import { selectCommands } from '../../report/shell-history/select.ts';
import type { Context } from '../context.ts';
import type { InputOptions } from '../input-options.ts';
import { loadSessions } from '../load.ts';
import type { ReportOptions } from '../pipeline.ts';
import { redactedReport } from '../redacted-report.ts';
import { holds } from '../shell-history/filters.ts';
import { gatherCommands } from '../shell-history/gather.ts';

export interface Search {
  query: string;
  limit?: number;
}

export interface Tool {
  name: string;
  description: string;
  isSearch?: true;
  /** From the sessions as they are at this moment. */
  answer(context: Context, options: InputOptions, search: Search): Promise<string>;
}

/** About 15,000 tokens. Clients cut or refuse an answer of 25,000. */
export const LONGEST_ANSWER = 50_000;
const RESULTS = 20;

const asMarkdown =
  (render: Renderer, reportOptions?: ReportOptions): Tool['answer'] =>
  async (context, options) =>
    boundedMarkdown(render(await redactedReport(context, { ...options, ...reportOptions }), {}), LONGEST_ANSWER);

const asJson =
  (render: LongRenderer): Tool['answer'] =>
  async (context, options) =>
    boundedJson(JSON.parse(whole(render(await redactedReport(context, options), {}))), LONGEST_ANSWER, 'last');

const wordsOf = (query: string): string[] => query.toLowerCase().split(/\s+/).filter(Boolean);

async function securitySummary(context: Context, options: InputOptions): Promise<string> {
  const security = securityOf(await redactedReport(context, { ...options, security: true }));
  return boundedMarkdown(renderSecurity(context.gate.redact(security)), LONGEST_ANSWER);
}

async function evalCandidates(context: Context, options: InputOptions): Promise<string> {
  const { evals, hallucinations } = await redactedReport(context, options);
  const ids = new Set(hallucinations.findings.map(({ id }) => stableId('eval', id)));
  const isHallucination = ({ id }: { id: string }): boolean => ids.has(id);
  const lists = {
    evalCandidates: evals.filter((item) => !isHallucination(item)),
    hallucinationEvalCandidates: evals.filter(isHallucination),
  };
  return boundedJson({ schemaVersion: '0.3', ...lists }, LONGEST_ANSWER, 'last');
}

async function searchLessons(
  context: Context,
  options: InputOptions,
  { query, limit = RESULTS }: Search,
): Promise<string> {
  const found = lessonsWith(wordsOf(query), (await redactedReport(context, options)).lessons);
  return boundedJson({ total: found.length, lessons: found.slice(0, limit) }, LONGEST_ANSWER, 'first');
}

async function searchCommands(
  context: Context,
  options: InputOptions,
  { query, limit = RESULTS }: Search,
): Promise<string> {
  const tests = wordsOf(query).map((word) => holds(word, true));
  const asked = {
    since: options.since,
    session: options.session,
    matches: (command: string) => tests.every((test) => test(command)),
  };
  const projects = await gatherCommands(context, { file: options.file });
  const chosen = options.from || options.last ? (await loadSessions(context, options)).sessions : undefined;
  const found = projects
    .flatMap((project) => selectCommands(project, asked, project.mask))
    .filter(({ table }) => chosen?.some(({ id }) => id === table.session) ?? true);
  return boundedJson(
    { total: countOf(found), commands: context.gate.redact(listCommands(found, limit)) },
    LONGEST_ANSWER,
    'last',
  );
}

/** The first six are TreeTrace's. */
export const TOOLS: Tool[] = [
  {
    name: 'handoff',
    description:
      "Where this project's work stands, and what the user has asked of earlier agents. Read it before you start.",
    answer: asMarkdown(renderHandoff, { handoff: true }),
  },
  {
    name: 'lessons',
    description: 'Rules that the user stated, and facts and pitfalls that cost earlier sessions time.',
    answer: asMarkdown(renderLessons),
  },
  {
    name: 'security_summary',
    description: 'Risky things that agents did or tried here, and files and packages that they made up.',
    answer: securitySummary,
  },
  {
    name: 'tree',
    description:
      "The user's prompts as a tree, with corrections and abandoned branches, as JSON. A long history gives its latest part.",
    answer: asJson(renderTreeJson),
  },
  {
    name: 'rejections_summary',
    description: 'Calls that the user declined or interrupted, that a rule denied, or that failed, as JSON.',
    answer: asJson(renderRejections),
  },
  {
    name: 'eval_candidates',
    description: "Eval cases made from the user's corrections, as JSON.",
    answer: evalCandidates,
  },
  {
    name: 'search_lessons',
    description: 'Lessons that hold any of the words, best match first, as JSON.',
    isSearch: true,
    answer: searchLessons,
  },
  {
    name: 'search_commands',
    description:
      'The latest shell commands of earlier agents that hold all of the words, and how each ended, as JSON. They are a record and not advice.',
    isSearch: true,
    answer: searchCommands,
  },
];
