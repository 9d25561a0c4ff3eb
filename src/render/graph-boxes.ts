import { groupBy, sumBy } from '../common/collections.ts';
import { droppedName, KIND_NAMES } from '../common/kinds.ts';
import { excerpt, plural } from '../common/text.ts';
import type { Report } from '../model/report/report.ts';
import type { Node, NodeKind } from '../model/report/tree.ts';
import type { RenderOptions } from './artifact.ts';
import { dotted } from './markdown-parts.ts';
import { datesOf } from './sentences.ts';

/** One shape of the graph: a prompt, or many folded together. */
export interface Box {
  nodes: [Node, ...Node[]];
  look: NodeKind | 'abandoned' | 'folded';
  /** Not escaped. */
  lines: string[];
  /** The title of the frame that it lies in, and the session that the frame stands for. */
  frame?: { session: string; title: string };
}

/** With more live prompts than this, the graph is condensed unless `--full` is given. */
const FULL_UP_TO = 25;
/** How many turning points a condensed graph shows of a lone session: the latest. Of several, half as many each. */
const TURNING_POINTS = 12;
const SESSIONS_DRAWN = 4;
const EARLIER_BOXES = 8;

type Run = Box['nodes'];

function single(node: Node): Box {
  const dropped = droppedName(node);
  const name = dropped ?? (node.kind !== 'direction' && KIND_NAMES[node.kind]);
  return {
    nodes: [node],
    look: dropped ? 'abandoned' : node.kind,
    lines: [dotted([name, node.id]), excerpt(node.title, 64)],
  };
}

function folded(nodes: Run, ...first: string[]): Box {
  const corrections = sumBy(nodes, ({ kind }) => Number(kind === 'correction'));
  const isAbandoned = nodes.every(({ status }) => status === 'abandoned');
  const count = plural(nodes.length, isAbandoned ? 'abandoned prompt' : 'prompt');
  const lines = [
    ...first,
    `${count} from ${nodes[0].id}`,
    ...(corrections > 0 ? [plural(corrections, 'correction')] : []),
  ];
  return { nodes, look: isAbandoned ? 'abandoned' : 'folded', lines };
}

/** Corrections, changes of scope, and the first prompt of each abandoned branch. */
function turningPoints(nodes: Node[]): Node[] {
  const abandoned = new Set<string | null>();
  return nodes.filter(({ id, parentId, kind, status }) => {
    if (status === 'accepted') return kind === 'correction' || kind === 'scope-change';
    abandoned.add(id);
    return !abandoned.has(parentId);
  });
}

/** A session's first prompt and its kept ones stand alone, and each run between them is one box. */
function condensed(nodes: Node[], kept: Set<Node>): Box[] {
  const runs: Run[] = [];
  let run: Run | undefined;
  let isPastKept = false;
  for (const node of nodes) {
    const standsAlone = runs.length === 0 || kept.has(node);
    // Ahead of the first kept prompt there may be any number of branches, so those are folded into the path.
    if (run && !standsAlone && (!isPastKept || run[0].status === node.status)) {
      run.push(node);
      continue;
    }
    runs.push([node]);
    run = standsAlone ? undefined : runs.at(-1);
    isPastKept ||= kept.has(node);
  }
  return runs.map((each) => (each.length > 1 ? folded(each) : single(each[0])));
}

/** Sessions too early to draw, in a few boxes of about equal size. */
function earlier(sessions: Node[][]): Box[] {
  const size = Math.ceil(sessions.length / EARLIER_BOXES);
  const boxes: Box[] = [];
  for (let start = 0; start < sessions.length; start += size) {
    const group = sessions.slice(start, start + size);
    const nodes = group.flat() as Run;
    const dates = datesOf({ firstTs: nodes[0].timestamp, lastTs: nodes.at(-1)?.timestamp ?? null });
    const title = group.length > 1 ? plural(group.length, 'session') : excerpt(nodes[0].title, 48);
    boxes.push({
      ...folded(nodes, ...(dates ? [dates] : []), title),
      frame: { session: '', title: 'Earlier sessions' },
    });
  }
  return boxes;
}

/** The boxes of the graph, in the order typed. */
export function boxesOf({ nodes, sessions }: Report, mode: RenderOptions['graph']): Box[] {
  const bySession = [...groupBy(nodes, ({ session }) => session).values()];
  const summaries = new Map(sessions.map((session) => [session.id, session]));
  const framed = (boxes: Box[]): Box[] => {
    const session = summaries.get(boxes[0]?.nodes[0].session ?? '');
    const frame = session && { session: session.id, title: dotted([datesOf(session), session.agent]) };
    return boxes.map((box) => ({ ...box, frame }));
  };
  const live = sumBy(nodes, ({ status }) => Number(status === 'accepted'));
  const isSmall = live <= FULL_UP_TO && nodes.length <= FULL_UP_TO * 2;
  if (mode === 'full' || (mode === undefined && isSmall)) return bySession.flatMap((own) => framed(own.map(single)));

  const drawn = bySession.slice(bySession.length > SESSIONS_DRAWN ? 1 - SESSIONS_DRAWN : 0);
  const keptIn = (own: Node[]): Set<Node> =>
    new Set(turningPoints(own).slice(-Math.ceil(TURNING_POINTS / Math.min(2, drawn.length))));
  return [
    ...earlier(bySession.slice(0, bySession.length - drawn.length)),
    ...drawn.flatMap((own) => framed(condensed(own, keptIn(own)))),
  ];
}
