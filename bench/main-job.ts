import { cpSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CLI, forget, placeWithSessions, row, timeCli, timeFloor, timeNode } from './support.ts';

const LIBRARY = pathToFileURL(resolve(import.meta.dirname, '../dist/index.js'));

for (const megabytes of [1, 20, 200]) {
  const place = placeWithSessions(megabytes);
  const input = `${megabytes} MB`;
  const runs = megabytes > 20 ? 3 : 9;
  const before = (): void => forget(place);
  const floor = timeFloor(place, { runs });
  row('`steerlog`, cold', input, timeCli(place, [], { runs, before }), floor);
  row('`steerlog`, next run', input, timeCli(place, [], { runs }), floor);
  const script = `await (await import('${LIBRARY}')).analyze()`;
  row(
    'library `analyze`, cold',
    input,
    timeNode(place, ['--input-type=module', '-e', script], { runs, before }),
    floor,
  );
}

// A package comes without compiled code, and makes it in its first run.
const place = placeWithSessions(1);
cpSync(dirname(CLI), join(place.home, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.v8') });
const first = timeNode(place, [join(place.home, 'dist', 'steerlog.cjs')], {
  runs: 9,
  before() {
    forget(place);
    rmSync(join(place.home, '.cache'), { recursive: true, force: true });
  },
});
row('`steerlog`, first run after installing', '1 MB', first, timeFloor(place, { runs: 9 }));
