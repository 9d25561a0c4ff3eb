import { parseArgs } from 'node:util';
import { type LabelledStory, readCorpus, storyOf } from './corpus.ts';

/** What both training scripts take. `script` is the name that npm runs one by. */
export async function trainingJob(script: string): Promise<{ stories: LabelledStory[]; validate: boolean }> {
  const { values, positionals } = parseArgs({ options: { validate: { type: 'boolean' } }, allowPositionals: true });
  const [labels, folder] = positionals;
  if (labels === undefined || folder === undefined) {
    console.error(`Usage: npm run ${script} -- [--validate] LABELS.jsonl TRANSCRIPT_FOLDER`);
    process.exit(2);
  }
  return { stories: (await readCorpus(labels, folder)).map(storyOf), validate: values.validate === true };
}
