import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compileInto, tuneV8 } from '../src/launcher/compiled.ts';

const folder = 'dist/lib';

tuneV8();
for (const file of readdirSync(folder)) if (file.endsWith('.cjs')) compileInto(join(folder, file), folder);
