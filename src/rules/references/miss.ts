import type { Action } from '../../model/action.ts';
import type { Hallucination } from '../../model/report/hallucinations.ts';
import type { Use } from './written.ts';

/** One call that relied on something absent. Misses of the same thing make one finding. */
export interface Miss
  extends Pick<
    Hallucination,
    'kind' | 'reference' | 'from' | 'usedIn' | 'basis' | 'evidence' | 'status' | 'replacement' | 'suggestion' | 'cause'
  > {
  action: Action;
  /** The symbol is the agent's own name for a default export. */
  isDefault?: boolean;
  /** The symbol was reached through its module, and not imported. */
  isMember?: boolean;
}

/** What the worktree lacks for an import, and where it was sought, so that the same can be asked of the past. */
export interface Absence {
  kind: 'module' | 'package' | 'symbol' | 'squat';
  /** The symbol, the package, or for a module its specifier. */
  name: string;
  evidence: string;
  /** Where the module would be, without an extension. */
  stems?: string[];
  /** The modules or manifests that would hold the name. */
  soughtIn?: string[];
  /** The absence holds for the version of a package that this manifest asks for today. */
  version?: { manifest: string; name: string };
  suggestion?: string;
}

/** Gives what is absent, which may be nothing, or `undefined` if it cannot tell. `file` is relative to the root. */
export type ImportChecker = (file: string, item: Use) => Absence[] | undefined;
