import { VERSION } from '../common/version.ts';
import type { NodeKind, TreeFile } from '../model/report/tree.ts';
import type { LongRenderer } from './artifact.ts';
import { type Lazy, longJson, Mapped } from './pieces.ts';

const RELATIONSHIPS: Record<NodeKind, TreeFile['edges'][number]['relationship']> = {
  root: 'refines',
  direction: 'refines',
  correction: 'corrects',
  'scope-change': 'expands',
  checkpoint: 'checkpoints',
  question: 'asks',
  rejection: 'rejects',
};

export const renderTreeJson: LongRenderer = ({
  project,
  stats,
  cost,
  sessions,
  nodes,
  failures,
  chains,
  lessons,
  evals,
}) =>
  longJson({
    schemaVersion: '0.3',
    generator: { name: 'steerlog', version: VERSION, url: 'https://www.npmjs.com/package/steerlog' },
    project,
    stats,
    cost,
    analysis: {
      failureSignals: failures.length,
      correctionChains: chains.length,
      evalCandidates: evals.length,
      lessons: lessons.length,
    },
    sessions,
    nodes,
    edges: new Mapped(
      nodes.filter(({ parentId }) => parentId),
      ({ id, parentId, kind }) => ({ from: parentId as string, to: id, relationship: RELATIONSHIPS[kind] }),
    ),
    correctionChains: chains,
    lessons,
    evalCandidates: evals,
  } satisfies Lazy<TreeFile>);
