import { resolve } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { compactNgrams } from '../../scripts/compact-ngrams.mjs';

const TABLE = resolve('node_modules/eld/src/ngrams/extrasmall.js');

test("the bundle has every n-gram of eld's table, with the same scores, and no other", async () => {
  const load = async (plugins) => {
    const { outputFiles } = await build({ entryPoints: [TABLE], format: 'cjs', write: false, plugins });
    const module = { exports: { ngramsData: undefined } };
    new Function('module', outputFiles[0].text)(module);
    return module.exports.ngramsData;
  };
  const [{ ngrams, ...rest }, { ngrams: compact, ...compactRest }] = [await load([]), await load([compactNgrams])];
  const asked = Object.keys(ngrams).flatMap((ngram) => [ngram, `${ngram}!`]);
  const differing = ['', '\uffff', ...asked].filter(
    (ngram) => JSON.stringify(compact[ngram]) !== JSON.stringify(ngrams[ngram]),
  );
  expect(asked.length).toBeGreaterThan(50_000);
  expect(Object.keys(compact)).toEqual([]);
  expect(differing).toEqual([]);
  expect(compactRest).toEqual(rest);
});
