import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { classify } from '../../src/lineage/classify.ts';
import { trainingJob } from '../classifier/command-line.ts';
import { crossValidate, describe } from './evaluate.ts';
import { trainRules } from './training.ts';

const TRAINED = join(import.meta.dirname, '../../src/report/lessons/rules/trained.json');

const { stories, validate } = await trainingJob('train:rules');
for (const { turns } of stories) classify(turns);
if (validate) console.log(describe(crossValidate(stories)));
else writeFileSync(TRAINED, `${JSON.stringify(trainRules(stories), null, 2)}\n`);
