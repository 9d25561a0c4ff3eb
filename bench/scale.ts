import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeSession } from '../test/support/claude-session.ts';
import { inventSession } from './invent.ts';
import { forget, type Place, placeWithSessions, row, scratchPlace, timeCli, timeFloor, write } from './support.ts';

// Each input at one size and at ten times it. It needs 3 GB of free disk.

function oneFile(megabytes: number): Place {
  const place = scratchPlace();
  for (let index = 0, bytes = 0; bytes < megabytes * 1e6; index++) {
    const session = inventSession(index, place.project, 1.5e6);
    // Joined end to start, with each part's first record going on from the part before.
    const text = `${session}`
      .replaceAll(session.id, 'one-session')
      .replace('"parentUuid":null', '"parentUuid":"earlier"');
    appendFileSync(join(place.sessions, 'one-session.jsonl'), text);
    bytes += Buffer.byteLength(text);
  }
  return place;
}

function manyPrompts(count: number): Place {
  const place = scratchPlace();
  const session = new ClaudeSession({ cwd: place.project });
  for (let index = 0; index < count; index++) {
    const text = index % 5 === 4 ? `No, report ${index - 1} is still empty.` : `Add report ${index} to the dashboard.`;
    session
      .prompt(text)
      .edit(`src/report-${index % 500}.ts`, `old ${index}`, `new ${index}`)
      .reply('Done.');
  }
  write(join(place.sessions, `${session.id}.jsonl`), `${session}`);
  return place;
}

const INPUTS: [string, (size: number) => Place, number][] = [
  ['MB of sessions', placeWithSessions, 200],
  ['MB in one file', oneFile, 100],
  ['prompts', manyPrompts, 10_000],
];

for (const [unit, make, base] of INPUTS) {
  for (const size of [base, base * 10]) {
    const place = make(size);
    // Bare Node cannot hold a file of 1 GB as one string, so that input has no floor.
    const floor = make === oneFile && size > base ? undefined : timeFloor(place, { runs: 1 });
    row(
      '`steerlog`, cold',
      `${size} ${unit}`,
      timeCli(place, [], { runs: size === base ? 3 : 1, before: () => forget(place) }),
      floor,
    );
    rmSync(place.home, { recursive: true });
  }
}
