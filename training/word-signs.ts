// Makes assets/words/signs.bin, by which a search knows related words. It needs an Ollama with all-minilm.
// Usage: npx tsx training/word-signs.ts [--host URL]
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Ollama } from 'ollama';
import { hashedTerms } from '../src/archive/rows';
import { SIGN_BITS } from '../src/archive/word-signs';
import { contentWords } from '../src/base/terms';

const ROOT = join(__dirname, '..');
/** A word of fewer files than this is one writer's name or slip. */
const FEWEST_FILES = 3;
const BATCH = 128;

const { values: options } = parseArgs({ options: { host: { type: 'string' } } });

/** The encoder's own whole words, and those that developers use. With each, the number of files that have it. */
function vocabulary(): [word: string, files: number][] {
  const folder = join(ROOT, 'training/data');
  const files = new Map<string, number>();
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.txt') || name.endsWith('LICENSES.txt')) continue;
    for (const word of new Set(contentWords(readFileSync(join(folder, name), 'utf8'))))
      files.set(word, (files.get(word) ?? 0) + 1);
  }
  const common = [...files].filter(([, count]) => count >= FEWEST_FILES).map(([word]) => word);
  return [...new Set([...readFileSync(join(ROOT, 'assets/tagger/tokens.txt'), 'utf8').split('\n'), ...common])]
    .filter((word) => /^[a-z]{2,}$/.test(word) && contentWords(word).length > 0)
    .map((word) => [word, files.get(word) ?? 0]);
}

function add(sum: Float32Array, vector: ArrayLike<number>, weight: number): void {
  for (let index = 0; index < SIGN_BITS; index++) (sum[index] as number) += weight * (vector[index] as number);
}

async function main(): Promise<void> {
  const words = vocabulary();
  const terms = new Map<number, { vector: Float32Array; use: number }>();
  for (let start = 0; start < words.length; start += BATCH) {
    const batch = words.slice(start, start + BATCH);
    const input = batch.map(([word]) => word);
    const { embeddings } = await new Ollama({ host: options.host }).embed({ model: 'all-minilm', input });
    // The forms of a word are one term, in which the usual ones count most.
    batch.forEach(([word, files], index) => {
      const [hash = 0] = hashedTerms(word);
      const term = terms.get(hash) ?? { vector: new Float32Array(SIGN_BITS), use: 0 };
      add(term.vector, embeddings[index] ?? [], 1 + files);
      terms.set(hash, { ...term, use: term.use + Math.min(files, FEWEST_FILES) });
    });
  }
  // All single words share a direction, and only what is left of them tells them apart.
  const average = new Float32Array(SIGN_BITS);
  const uses = [...terms.values()].reduce((sum, { use }) => sum + use, 0);
  for (const { vector, use } of terms.values()) add(average, vector, use / uses / Math.hypot(...vector));

  const sorted = [...terms].sort(([a], [b]) => a - b);
  const signs = new Uint8Array((sorted.length * SIGN_BITS) / 8);
  sorted.forEach(([, { vector }], place) => {
    add(vector, average, -Math.hypot(...vector));
    vector.forEach((value, index) => {
      if (value > 0) (signs[(place * SIGN_BITS + index) >> 3] as number) |= 1 << (index & 7);
    });
  });
  const hashes = Buffer.from(Uint32Array.from(sorted, ([hash]) => hash).buffer);
  writeFileSync(join(ROOT, 'assets/words/signs.bin'), Buffer.concat([hashes, signs]));
  console.log(JSON.stringify({ words: words.length, terms: terms.size }));
}

void main();
