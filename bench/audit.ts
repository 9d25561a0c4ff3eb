import { forget, placeWithSessions, row, timeCli, timeFloor } from './support.ts';

const runs = 15;
const place = placeWithSessions(20);
const floor = timeFloor(place, { runs });
const folder = ['audit', '--transcript-dir', place.sessions];

row('`audit`, first run', '20 MB', timeCli(place, ['audit'], { runs, before: () => forget(place) }), floor);
row('`audit`, next run', '20 MB', timeCli(place, ['audit'], { runs }), floor);
row('`audit --transcript-dir`', '20 MB', timeCli(place, folder, { runs }), floor);
row(
  '`audit --transcript-dir --strict --format sarif`',
  '20 MB',
  timeCli(place, [...folder, '--strict', '--format', 'sarif'], { runs }),
  floor,
);
