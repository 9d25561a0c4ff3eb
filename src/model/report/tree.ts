import Type, { type Static } from 'typebox';
import { Confidence, Count, Counts, Header, Location, OrNull, OutcomeName, Text, Texts, Time } from './common.ts';
import { Cost, Priced } from './cost.ts';
import { EvalCase } from './evals.ts';
import { Chain, FailureType, Tier } from './failures.ts';
import { Lesson } from './lessons.ts';
import { Rejection } from './rejections.ts';

export const NodeKind = Type.Enum([
  'root',
  'direction',
  'correction',
  'scope-change',
  'checkpoint',
  'question',
  'rejection',
]);
export type NodeKind = Static<typeof NodeKind>;

export const Tokens = Type.Object({
  inputTokens: Count('Cached tokens are not included.'),
  outputTokens: Count(),
  cacheReadTokens: Count(),
  cacheWriteTokens: Count(),
});
export type Tokens = Static<typeof Tokens>;

export const NodeAction = Type.Object({
  tool: OrNull(Text()),
  file: OrNull(Text()),
  command: OrNull(Text('The start of the command; the transcript line has all of it.')),
  pattern: Type.Optional(Text('What a search looked for.')),
  url: Type.Optional(Text('What a fetch asked for.')),
  model: OrNull(Text()),
  outcome: OutcomeName,
  line: Count(),
  subagent: Type.Optional(Type.Literal(true)),
});
export type NodeAction = Static<typeof NodeAction>;

export const Node = Type.Object({
  id: Text(),
  parentId: OrNull(Text()),
  role: Type.Literal('user'),
  kind: NodeKind,
  confidence: Confidence,
  cues: Texts('What decided the kind.'),
  title: Text(),
  text: Text(),
  status: Type.Enum(['accepted', 'abandoned']),
  nudges: Count('Bare go-aheads folded into this node.'),
  reruns: Count('Repeats of the same prompt folded into this node.'),
  reverts: Texts('The nodes whose work this prompt throws away.'),
  session: Text(),
  timestamp: Time,
  durationMs: OrNull(Count('The time that the agent worked, without waits for the next prompt.')),
  model: OrNull(Text()),
  ...Tokens.properties,
  ...Priced,
  rework: Type.Optional(
    Type.Enum(['corrected', 'reverted', 'abandoned'], { description: 'What became of its work, if it did not stand.' }),
  ),
  reply: OrNull(Text("The start of the agent's last reply.")),
  apiErrors: Type.Optional(Texts('Why requests to the model failed, as its client said it. These are no rejections.')),
  actions: Type.Array(NodeAction),
  filesTouched: Texts(),
  failureSignals: Type.Array(
    Type.Object({
      type: FailureType,
      tier: Tier,
      confidence: Confidence,
      model: OrNull(Text()),
      evidence: Text(),
      resolvedBy: OrNull(Text()),
    }),
  ),
  evalCandidate: Type.Boolean(),
  lessonIds: Texts(),
  rejections: Type.Array(Rejection),
  sourceEventIds: Texts('Ids of the transcript records that the node stands for, its own first.'),
  location: Location,
});
export type Node = Static<typeof Node>;

export const SessionSummary = Type.Object({
  id: Text(),
  title: OrNull(Text()),
  agent: Text(),
  source: Text('The --from name.'),
  files: Texts(),
  branch: OrNull(Text()),
  firstTs: Time,
  lastTs: Time,
  promptCount: Count(),
  corrections: Count(),
  toolUses: Count(),
  isContinuation: Type.Boolean({ description: 'It was forked from another session.' }),
  ...Tokens.properties,
  ...Priced,
  durationMs: Type.Optional(OrNull(Count('The time that the agent worked.'))),
  notRecorded: Texts(),
});
export type SessionSummary = Static<typeof SessionSummary>;

export const Stats = Type.Object({
  prompts: Count('Nodes that have text.'),
  rawPrompts: Count('Prompts, nudges and reruns.'),
  sessions: Count(),
  days: OrNull(Count('Days from the first record to the last.')),
  corrections: Count(),
  scopeChanges: Count(),
  checkpoints: Count(),
  abandonedBranches: Count(),
  rejections: Count(),
  rejectionsByKind: Counts,
  toolUses: Count(),
  filesTouched: Count(),
  ...Tokens.properties,
  thinkingBlocks: Count(),
  models: Texts(),
  firstTs: Time,
  lastTs: Time,
  notRecorded: Texts('Facts that at least one source cannot know; their numbers are lower bounds.'),
});
export type Stats = Static<typeof Stats>;

export const TreeFile = Type.Object({
  ...Header,
  generator: Type.Object({ name: Type.Literal('steerlog'), version: Text(), url: Text() }),
  project: Type.Object({ name: Text(), generatedAt: Text(), sourceType: Text() }),
  stats: Stats,
  cost: Cost,
  analysis: Type.Object({
    failureSignals: Count(),
    correctionChains: Count(),
    evalCandidates: Count(),
    lessons: Count(),
  }),
  sessions: Type.Array(SessionSummary),
  nodes: Type.Array(Node),
  edges: Type.Array(
    Type.Object({
      from: Text(),
      to: Text(),
      relationship: Type.Enum(['refines', 'corrects', 'expands', 'checkpoints', 'asks', 'rejects']),
    }),
  ),
  correctionChains: Type.Array(Chain),
  lessons: Type.Array(Lesson),
  evalCandidates: Type.Array(EvalCase),
});
export type TreeFile = Static<typeof TreeFile>;
