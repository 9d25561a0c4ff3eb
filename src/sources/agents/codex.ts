import type { Finder } from '../discover.ts';
import { filesUnder } from '../folders.ts';
import { startedIn } from './first-cwd.ts';

export const findCodex: Finder = (folder, project, _, warn) =>
  startedIn(project, filesUnder(folder, /^rollout-.*\.jsonl(?:\.zst)?$/, undefined, warn));
