import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { compactNgrams } from '../../scripts/compact-ngrams.mjs';

/** The test tagger shares a file with helpers that need Vitest. The window uses none of them. */
const withoutVitest = {
  name: 'without-vitest',
  setup: (bundler) => bundler.onResolve({ filter: /^vitest$/ }, () => ({ external: true, sideEffects: false })),
};

/** Bundles the real core into the program that the tests start, stop and kill. */
export default async function setup(project) {
  const folder = await mkdtemp(join(tmpdir(), 'sunwell-window-'));
  const outfile = join(folder, 'window.cjs');
  await build({
    entryPoints: [join(import.meta.dirname, 'window-main.ts')],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    loader: { '.md': 'text' },
    plugins: [withoutVitest, compactNgrams],
  });
  project.provide('windowProgram', outfile);
  return () => rm(folder, { recursive: true });
}
