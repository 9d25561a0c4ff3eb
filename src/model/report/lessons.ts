import Type, { type Static } from 'typebox';
import { Confidence, Count, OrNull, Text, Texts, Time } from './common.ts';

export const Lesson = Type.Object({
  id: Text(),
  kind: Type.Enum(['rule', 'fact', 'pitfall']),
  title: Text(),
  text: Text("One line, in which backticks mark code. A rule is in the user's own words."),
  note: Type.Optional(Text('What backs it, such as "said 3 times".')),
  nodeIds: Texts('For a rule, the prompts that stated it.'),
  count: Count('How often it came up.'),
  confidence: Confidence,
  lastSeen: Time,
  doubtful: Type.Boolean({ description: 'A doubtful lesson stays out of the memory.' }),
  leftOut: Type.Optional(Text('Why it is not in the memory; absent when it is.')),
  judge: Type.Optional(Text('The model that decided whether it is a rule.')),
});
export type Lesson = Static<typeof Lesson>;

/** What `agent-memory.md` holds. */
export const Memory = Type.Object({
  lessonIds: Texts('The lessons that made the cut, best first.'),
  sessions: Count('How many sessions it was drawn from.'),
  lastSeen: Time,
  untrustedSessions: Count('Sessions left out because git tracks their transcripts.'),
});
export type Memory = Static<typeof Memory>;

const Said = Type.Object({ nodeId: Text(), text: Text("The user's own words.") });

const GitOperation = Type.Enum(['merge', 'rebase', 'cherry-pick', 'revert', 'am'], {
  description: 'A git command that stopped, and was neither continued nor aborted.',
});
export type GitOperation = Static<typeof GitOperation>;

/** Where the latest session left the work. */
export const Standing = Type.Object({
  session: Text(),
  branch: OrNull(Text()),
  opening: OrNull(Said),
  goal: OrNull(Said),
  lastRequest: OrNull(Said),
  decisions: Type.Array(Said),
  changed: Texts('Files that the agent changed.'),
  commits: Texts('Hashes of the latest commits that it made, where git printed them.'),
  commitCount: Count(),
  passing: Texts('Checks that passed after the last edit.'),
  failing: Type.Array(Type.Object({ command: Text(), detail: Text(), editedSince: Type.Boolean() })),
  unresolved: Type.Array(Said, { description: 'Complaints that no later turn was seen to resolve.' }),
  uncommitted: OrNull(Texts('Null when git was not asked, or could not tell.')),
  conflicts: Texts('Those of the uncommitted files that git lists as unmerged.'),
  unfinished: OrNull(GitOperation),
  next: OrNull(Text()),
});
export type Standing = Static<typeof Standing>;
