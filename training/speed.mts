// Times the built worker. Usage, from the repository's root: npx tsx training/speed.mts ENCODER_FOLDER
import { resolve } from 'node:path';
import { createTagger } from '../src/models/tagger/worker-tagger';

const RUNS = 31;
const TEXT = 'the build fails on the second step, so fix the import and try again. '.repeat(20);

const encoderFolder = process.argv[2];
if (!encoderFolder) throw new Error('Name the folder that holds the encoder.');
const tagger = createTagger({
  workerPath: resolve('dist/tagger-worker.js'),
  weightsFolder: 'assets/tagger',
  encoderFolder,
});

await time('load and first call', 1, () => tagger.tag('hello'));
for (const maxTokens of [24, 48, 128]) await time(`${maxTokens} tokens`, RUNS, () => tagger.tag(TEXT, { maxTokens }));
await time('one pair', RUNS, () => tagger.compare(['my daily driver is Fedora'], 'moved over to NixOS last month'));

async function time(name: string, runs: number, action: () => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  console.log(`${name}: fastest ${times[0]?.toFixed(0)} ms, median ${times[runs >> 1]?.toFixed(0)} ms`);
}
