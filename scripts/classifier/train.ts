import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { trainingJob } from './command-line.ts';
import { crossValidate, describe } from './evaluate.ts';
import { examplesOf, train } from './training.ts';

const WEIGHTS = join(import.meta.dirname, '../../src/lineage/classifier/weights.json');

const { stories, validate } = await trainingJob('train');
if (validate) console.log(describe(crossValidate(stories)));
else writeFileSync(WEIGHTS, `${JSON.stringify(train(examplesOf(stories)), null, 2)}\n`);
