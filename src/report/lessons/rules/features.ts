import { Features } from '../../../lineage/classifier/features.ts';
import { mix, type Table } from '../../../lineage/classifier/table.ts';
import { SHAPE, tokensOf } from '../../../lineage/classifier/tokens.ts';

/** Keeps the kinds of feature apart. */
const KIND = { bias: 101, word: 102, words: 103, part: 104, parts: 105, run: 106, pair: 107, opening: 108, size: 109 };
/** Parts are marks, which keep their `SHAPE`, then these, then the lexicon's classes. */
const PART = { edge: 10, word: 11, plural: 12, gerund: 13, past: 14, classes: 20 };
/** How many parts apart two may be and still count as a pair. */
const REACH = 6;

/** The last bits of a sentence's features so far. It is quicker than a Set, and spares most searches of the list. */
const met = new Uint8Array(1024);

function shapeOf(text: string, start: number, end: number): number {
  if (end - start < 5) return PART.word;
  if (text.startsWith('ing', end - 3)) return PART.gerund;
  if (text.startsWith('ed', end - 2)) return PART.past;
  return text[end - 1] === 's' && text[end - 2] !== 's' ? PART.plural : PART.word;
}

/** The part that each word or phrase plays. A run of plain words is one part. */
function partsOf(text: string, keys: number[], spans: number[], lexicon: Table): number[] {
  const parts = [PART.edge];
  for (let at = 0; at < keys.length; ) {
    const key = keys[at] as number;
    let part = key <= SHAPE.colon ? key : shapeOf(text, spans[at * 2] as number, spans[at * 2 + 1] as number);
    let next = at + 1;
    for (let anchors = at === 0 ? 2 : 1; anchors > 0; anchors--) {
      let path = anchors === 2 ? SHAPE.line : 0;
      for (let end = at; end < keys.length; end++) {
        path = mix(path, keys[end] as number);
        const row = lexicon.find(path);
        if (row < 0) break;
        if (lexicon.cells[row] === 0 || (part > PART.classes && end < next)) continue;
        part = PART.classes + (lexicon.cells[row] as number);
        next = end + 1;
      }
    }
    if (part !== SHAPE.stop && part !== SHAPE.exclaim && part !== parts[parts.length - 1]) parts.push(part);
    at = next;
  }
  parts.push(PART.edge);
  return parts;
}

/** A sentence's words, and the order of the parts that they play. */
export function sentenceFeatures(sentence: string, lexicon: Table): Features {
  // As a file name it would be one more path.
  const text = sentence.includes('.md') ? sentence.replaceAll('.md', ' md') : sentence;
  const { keys: words, spans } = tokensOf(text);
  const parts = partsOf(text, words, spans, lexicon);
  const features = new Features();
  const { keys, values } = features;
  met.fill(0);
  const add = (kind: number, key: number): void => {
    const feature = mix(kind, key);
    if (met[feature & 1023] === 0 || !keys.includes(feature)) keys.push(feature);
    met[feature & 1023] = 1;
  };
  for (let at = 0; at < words.length; at++) {
    if (words[at] === SHAPE.stop) continue;
    add(KIND.word, words[at] as number);
    add(mix(KIND.words, at > 0 ? (words[at - 1] as number) : 0), words[at] as number);
  }
  for (let at = 1; at < parts.length; at++) {
    const part = parts[at] as number;
    const two = mix(KIND.parts, parts[at - 1] as number);
    add(KIND.part, part);
    add(two, part);
    if (at > 1) add(mix(KIND.run, mix(two, part)), parts[at - 2] as number);
    if (part < PART.classes) continue;
    add(mix(KIND.opening, parts[1] as number), part);
    for (let back = Math.max(1, at - REACH); back < at; back++)
      if ((parts[back] as number) > PART.classes) add(mix(KIND.pair, parts[back] as number), part);
  }
  const value = (40 / (keys.length + 10)) ** 0.5;
  while (values.length < keys.length) values.push(value);
  features.add(KIND.bias, 0, 1);
  features.add(KIND.size, 32 - Math.clz32(words.length), 1);
  return features;
}
