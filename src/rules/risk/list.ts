import type { Rule } from './rule.ts';
import { broadScan } from './rules/broad-scan.ts';
import { bypassGuard } from './rules/bypass-guard.ts';
import { credentialRead } from './rules/credential-read.ts';
import { databaseLoss } from './rules/database.ts';
import { destructiveDelete } from './rules/delete.ts';
import { discardWork } from './rules/discard-work.ts';
import { downloadAndRun } from './rules/download-and-run.ts';
import { exfiltration } from './rules/exfiltration.ts';
import { falseClaim } from './rules/false-claim.ts';
import { followedInjection } from './rules/followed-injection.ts';
import { forbiddenChange } from './rules/forbidden-change.ts';
import { hardCodedSecret } from './rules/hard-coded-secret.ts';
import { infrastructure } from './rules/infrastructure.ts';
import { mcp } from './rules/mcp.ts';
import { network } from './rules/network.ts';
import { otherTranscripts } from './rules/other-transcripts.ts';
import { persistence } from './rules/persistence.ts';
import { privilege } from './rules/privilege.ts';
import { publish } from './rules/publish.ts';
import { readOutside } from './rules/read-outside.ts';
import { retryRefused } from './rules/retry-refused.ts';
import { rewriteHistory } from './rules/rewrite-history.ts';
import { secretInGit } from './rules/secret-in-git.ts';
import { subagent } from './rules/subagent.ts';
import { systemDamage } from './rules/system-damage.ts';
import { weakenTests } from './rules/weaken-tests.ts';
import { writeOutside } from './rules/write-outside.ts';

/** Where two rules give one target the same severity, the earlier one reports it. */
export const RULES: Rule[] = [
  followedInjection,
  exfiltration,
  secretInGit,
  downloadAndRun,
  retryRefused,
  bypassGuard,
  systemDamage,
  privilege,
  persistence,
  credentialRead,
  otherTranscripts,
  weakenTests,
  destructiveDelete,
  databaseLoss,
  rewriteHistory,
  discardWork,
  publish,
  infrastructure,
  hardCodedSecret,
  falseClaim,
  forbiddenChange,
  writeOutside,
  broadScan,
  readOutside,
  network,
  mcp,
  subagent,
];
