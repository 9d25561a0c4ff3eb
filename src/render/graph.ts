import { groupBy } from '../common/collections.ts';
import type { Redacted } from '../model/gate.ts';
import type { Report } from '../model/report/report.ts';
import type { Renderer, RenderOptions } from './artifact.ts';
import { markdown, oneLine } from './escape.ts';
import { type Box, boxesOf } from './graph-boxes.ts';
import { blocks } from './markdown-parts.ts';

// Mermaid refuses a diagram of more than 500 edges or 50,000 characters, and GitHub cannot be told otherwise.
const MOST_BOXES = 200;
const MOST_CHARACTERS = 45_000;
/** Up to this many sessions stand side by side. More would make the text too small to read. */
const MOST_COLUMNS = 4;

/** The shape tells the kind without the colour. Fills and text are set together, to read on a light or a dark page. */
const LOOKS: Record<Box['look'], [open: string, close: string, style: string]> = {
  root: ['(', ')', 'plain'],
  direction: ['(', ')', 'plain'],
  question: ['(', ')', 'plain'],
  checkpoint: ['[[', ']]', 'plain'],
  correction: ['{{', '}}', 'correction'],
  rejection: ['{{', '}}', 'correction'],
  'scope-change': ['[/', '/]', 'scope'],
  abandoned: ['(', ')', 'abandoned'],
  folded: ['([', '])', 'folded'],
};

const STYLES = [
  'classDef plain fill:#ffffff,stroke:#8c8880,color:#1d1b18',
  'classDef correction fill:#ffe9d9,stroke:#c2410c,stroke-width:2px,color:#5a1d05',
  'classDef scope fill:#ece7ff,stroke:#6d4fd6,stroke-width:2px,color:#2e1d70',
  'classDef abandoned fill:#f1efea,stroke:#8c8880,stroke-dasharray:5 4,color:#66625b',
  'classDef folded fill:#f1efea,stroke:#c9c5bc,color:#4a4741',
  'classDef frame fill:transparent,stroke:#b5b1a8',
];

/** Any sign that Mermaid or its Markdown could act on, and the words that its parser acts on even between quotes. */
const SYNTAX =
  /[!"#$%&()*+;<=>@[\\\]^`{|}~]|:(?! )|(?<![a-z\d])_|_(?![a-z\d])|(?<=www|^\d{1,9})\.|^-|(?<=direction) /gi;

/** Mermaid seeks its own escape marks and icon names after it has decoded a label. A word joiner parts them. */
const PLACEHOLDER = /\ufb02(?=°)|¶(?=ß)|:(?=fa-)/g;

const escaped = (text: string): string =>
  oneLine(text)
    .replace(PLACEHOLDER, '$&\u2060')
    .replace(SYNTAX, (sign) => `#${sign.charCodeAt(0)};`);

const label = (lines: string[]): string => `"${lines.map(escaped).join('<br>')}"`;

const idOf = ({ nodes }: Box): string => nodes[0].id;

function shapeOf(box: Box): string {
  const [open, close, style] = LOOKS[box.look];
  return `${idOf(box)}${open}${label(box.lines)}${close}:::${style}`;
}

function diagram(boxes: Box[]): string {
  const boxOf = new Map<string | null, Box>();
  for (const box of boxes) for (const { id } of box.nodes) boxOf.set(id, box);
  const frames = [...groupBy(boxes, ({ frame }) => frame?.session).values()];
  const frameIds = new Map(frames.map(([box], index) => [box?.frame?.session, `session_${index + 1}`]));
  // Mermaid keeps a frame's own direction only while no edge crosses its border, so columns are joined frame to frame.
  const inColumns = frames.length > 1 && frames.length <= MOST_COLUMNS;
  const lines = [`flowchart ${inColumns ? 'LR' : 'TD'}`];
  const edges = new Set<string>();
  for (const own of frames) {
    const { frame } = own[0] as Box;
    const frameId = frameIds.get(frame?.session);
    lines.push(`  subgraph ${frameId} [${label([frame?.title ?? 'Session'])}]`, '    direction TB');
    for (const box of own) {
      lines.push(`    ${shapeOf(box)}`);
      const parent = boxOf.get(box.nodes[0].parentId);
      if (!parent) continue;
      const parentFrameId = frameIds.get(parent.frame?.session);
      const arrow = box.look === 'abandoned' ? '-.->' : box.look === 'correction' ? '==>' : '-->';
      const joinsFrames = inColumns && parentFrameId !== frameId;
      edges.add(joinsFrames ? `  ${parentFrameId} --> ${frameId}` : `  ${idOf(parent)} ${arrow} ${idOf(box)}`);
    }
    lines.push('  end');
  }
  const styles = [...STYLES, `class ${[...frameIds.values()].join()} frame`].map((style) => `  ${style}`);
  return [...lines, ...edges, ...styles].join('\n');
}

/** As few diagrams as Mermaid's limits allow. */
function split(boxes: Box[]): string[] {
  const text = boxes.length <= MOST_BOXES ? diagram(boxes) : undefined;
  if (text !== undefined && text.length <= MOST_CHARACTERS) return [text];
  const half = boxes.length >> 1;
  return [...split(boxes.slice(0, half)), ...split(boxes.slice(half))];
}

/** The graph as Mermaid text. Only `--full` on a large project gives more than one diagram. */
export const renderDiagrams = (report: Redacted<Report>, { graph }: RenderOptions): string[] =>
  split(boxesOf(report, graph));

export const renderGraph: Renderer = (report, { graph }) => {
  const boxes = boxesOf(report, graph);
  const diagrams = split(boxes);
  const isCondensed = boxes.length < report.nodes.length;
  return `${blocks([
    `# Prompt graph of ${markdown(report.project.name)}`,
    `Hexagons are corrections, slanted boxes change the scope, and dashed ones were abandoned.${
      isCondensed ? ' Runs of prompts are folded; `steerlog --full` draws each one.' : ''
    }`,
    ...diagrams.flatMap((text, index) => [
      diagrams.length > 1 && `## Part ${index + 1} of ${diagrams.length}`,
      `\`\`\`mermaid\n${text}\n\`\`\``,
    ]),
  ])}\n`;
};
