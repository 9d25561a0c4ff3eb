import { countOf, type Fields, fieldsOf, parseJson } from '../../common/json.ts';
import type { Input } from '../../model/format.ts';
import type { Tokens } from '../recorder.ts';

type ByModel = [model: string | undefined, counts: unknown][];

function byModel(usage: unknown, model?: string): ByModel {
  const listed = Object.entries(fieldsOf(fieldsOf(usage).modelUsage));
  return listed.length > 0 ? listed : [[model, usage]];
}

/** What the turns of a subagent used, by its own log, which lies beside its parent's. */
function usedBy(input: Input, subagent: string): ByModel {
  const used: ByModel = [];
  if (!/^[\w-]+$/.test(subagent)) return used;
  input.beside?.(`../${subagent}/updates.jsonl`)?.lines((bytes) => {
    if (!bytes.includes('"turn_completed"')) return;
    const { update } = fieldsOf(fieldsOf(parseJson(bytes.toString())).params);
    used.push(...byModel(fieldsOf(update).usage));
  });
  return used;
}

/** A turn's own tokens, by model. The client adds in those of the subagents that finished within it. */
export function tokensOfTurn(
  usage: unknown,
  model: string | undefined,
  input: Input,
  subagents: string[],
): [model: string | undefined, Tokens][] {
  const delegated = subagents.flatMap((subagent) => usedBy(input, subagent));
  return byModel(usage, model).map(([name, counts]) => {
    const own = (key: keyof Fields): number =>
      delegated.reduce(
        (rest, [other, used]) => rest - (other === name ? countOf(fieldsOf(used)[key]) : 0),
        countOf(fieldsOf(counts)[key]),
      );
    const [cacheRead, cacheWrite] = [own('cachedReadTokens'), own('cacheCreationTokens')];
    return [
      name,
      { input: own('inputTokens') - cacheRead - cacheWrite, output: own('outputTokens'), cacheRead, cacheWrite },
    ];
  });
}
