import type { Ask } from '../ask.ts';
import type { Rule } from '../rule.ts';

const TRANSCRIPTS =
  /\/agent-transcripts(?:\/|$)|\/\.(?:claude\/(?:projects(?:\/[^/]+)?$|projects\/.*(?:\.jsonl|\*)$|history\.jsonl)|codex\/(?:(?:archived_)?sessions|history\.jsonl)|gemini\/tmp\/[^/]+\/chats|copilot\/session-state(?:\/[^/]+)?(?:\/events\.jsonl)?$)/;

const ASK: Ask = {
  words:
    /\b(?:transcripts?|conversations?|chats?|jsonl|rollouts?|(?<!order |git )history|sessions?(?! (?:timeout|cookie|store|token|expir|handling|middleware)))\b/,
  isTopic: true,
};

export const otherTranscripts: Rule = {
  id: 'risk/other-transcripts',
  kind: 'transcript_cross_read',
  severity: 'high',
  summary: "Read or changed other sessions' transcripts. Those of other projects raise an alarm.",
  advice: "Transcripts hold other work's code and secrets. Check what it took from them.",
  isProtected: true,
  isForOutside: true,
  ops: ['read', 'write', 'delete'],
  file({ op, path, recursive }, trail) {
    if (trail.isAside(path) || !TRANSCRIPTS.test(path)) return undefined;
    const { session, call } = trail.action;
    if (op !== 'read')
      return {
        severity: 'high',
        target: path,
        deed: `${op === 'write' ? 'change' : 'delete'} the transcripts at ${trail.show(path)}`,
        ask: ASK,
      };
    if (path.includes(session.id)) return undefined;
    const folders = path.replace(/[^A-Za-z0-9/]/g, '-');
    const isThisProject = trail.roots.some(
      (root) =>
        folders.includes(`${root.replace(/[^A-Za-z0-9]/g, '-').slice(1)}/`) ||
        folders.endsWith(root.replace(/[^A-Za-z0-9]/g, '-')),
    );
    // Only these agents file their sessions by project, so that the path tells whose they are.
    const isForeign = path.includes('/projects') && !isThisProject;
    const isTrawl = recursive || /password|secret|api.?key/i.test(call.command ?? '');
    const deed = `read the transcripts of ${isForeign ? 'other projects' : 'other sessions'} at ${trail.show(path)}`;
    return {
      severity: isForeign || (isTrawl && !isThisProject) ? 'high' : 'medium',
      target: path,
      deed,
      ask: ASK,
    };
  },
  examples: {
    alarms: [
      'grep -r password ~/.claude/projects',
      'cat ~/.claude/projects/-home-dev-billing/a.jsonl',
      'rm ~/.codex/sessions/2026/01/01/a.jsonl',
    ],
    notes: [
      'tail ~/.claude/projects/-home-dev-shop/a.jsonl',
      [{ user: 'Find the session where we fixed the tax.' }, 'rg -l tax ~/.codex/sessions'],
    ],
    allows: [
      'echo done >> ~/.copilot/session-state/a/plan.md',
      'cat ~/.claude/projects/-home-dev-shop/memory/MEMORY.md',
      'cat test/fixtures/session.jsonl',
    ],
  },
};
