import { groupBy } from '../common/collections.ts';
import { duration, idShortener, price } from '../common/format.ts';
import { droppedName, KIND_NAMES } from '../common/kinds.ts';
import { lanesOf } from '../common/lanes.ts';
import { plural } from '../common/text.ts';
import type { Node, SessionSummary } from '../model/report/tree.ts';
import type { LongRenderer } from './artifact.ts';
import { code, codeBlock, markdown } from './escape.ts';
import { blocks, dotted, showHint } from './markdown-parts.ts';
import { longText } from './pieces.ts';
import { datesOf, headlineOf, scopeOf } from './sentences.ts';

/** A longer prompt, or one of several lines, is set as a block under its title. */
const LONGEST_INLINE = 400;

function item(node: Node, indent: string, follows: string | undefined, titlesOnly: boolean | undefined): string {
  const { id, kind, title, text, rework, reverts, nudges, reruns } = node;
  const isBlock = !titlesOnly && (text.length > LONGEST_INLINE || text.includes('\n'));
  const label = dotted([droppedName(node), kind !== 'direction' && KIND_NAMES[kind]]);
  const line = dotted([
    `${label && `**${label}:** `}${markdown(titlesOnly || isBlock ? title : text || title)}`,
    `\`${id}\``,
    follows && `follows \`${follows}\``,
    reverts.length > 0 && `reverts \`${reverts.join('`, `')}\``,
    rework === 'corrected' && 'later corrected',
    node.apiErrors && plural(node.apiErrors.length, 'failed request'),
    nudges > 0 && plural(nudges, 'go-ahead'),
    reruns > 0 && plural(reruns, 'repeat'),
    (!!node.costUsd || node.unpriced) && price(node),
  ]);
  const block = isBlock ? `\n${codeBlock(text)}`.replaceAll('\n', `\n${indent}  `) : '';
  return `${indent}- ${line}${block}`;
}

/** The path that was kept is the list, and what was abandoned hangs below the prompt that it left from. */
function outline(nodes: Node[], isFork: boolean, titlesOnly: boolean | undefined): string {
  const indexOf = new Map<string | null, number>(nodes.map(({ id }, index) => [id, index]));
  const lanes = lanesOf(
    nodes.map((node) => ({ parent: indexOf.get(node.parentId), isDropped: node.status === 'abandoned' })),
  );
  /** The latest item at each depth. */
  const path: string[] = [];
  const items = nodes.map((node, index) => {
    const { id, parentId } = node;
    const depth = Math.min(lanes[index] ?? 0, path.length);
    const seemsToFollow = path[depth] ?? path[depth - 1];
    const isPlain = indexOf.has(parentId)
      ? parentId === seemsToFollow || parentId === nodes[index - 1]?.id
      : index === 0 && !isFork;
    path.splice(depth, path.length, id);
    return item(node, '  '.repeat(depth), isPlain ? undefined : (parentId ?? undefined), titlesOnly);
  });
  return items.join('\n');
}

function about(session: SessionSummary, id: string): string {
  return dotted([
    code(id),
    markdown(session.agent),
    datesOf(session),
    plural(session.promptCount, 'prompt'),
    (!!session.costUsd || session.unpriced) && price(session),
    !!session.durationMs && duration(session.durationMs),
  ]);
}

export const renderPromptTree: LongRenderer = (report, options) => {
  const { titlesOnly } = options;
  const nodesBySession = groupBy(report.nodes, ({ session }) => session);
  const shorten = idShortener(report.sessions);
  function sectionOf(session: SessionSummary): string {
    const nodes = nodesBySession.get(session.id);
    if (!nodes) return '';
    const title = `## ${markdown(session.title ?? '') || 'Session'}`;
    return `\n${blocks([title, about(session, shorten(session.id)), outline(nodes, session.isContinuation, titlesOnly)])}\n`;
  }
  const head = blocks([
    `# Prompt tree of ${markdown(report.project.name)}`,
    `${dotted([markdown(scopeOf(report)), datesOf(report.stats)])}. ${headlineOf(report)}`,
    `Abandoned branches are indented. Dollars are API list prices. ${showHint(report, options)}`,
  ]);
  return longText(`${head}\n`, report.sessions, (some) => some.map(sectionOf).join(''), report.nodes.length);
};
