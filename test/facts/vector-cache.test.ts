import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { VectorCache } from '../../src/facts/vector-cache';

test('a vector is stored as Base64 of signed bytes, and stays the same through a rewrite', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'sunwell-vectors-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const open = () => new VectorCache({ global: folder, workspace: join(folder, 'project') });
  const [kept, dropped] = ['kept', 'dropped'].map((id) => ({ id, text: id, scope: 'global' }));
  const embedder = { name: 'small', embed: async (texts) => texts.map(() => [0.6, -0.8, 0]) };
  await open().fill([kept, dropped], embedder, new AbortController().signal);
  await open().keepOnly([kept]);

  const [vector, ...others] = await open().vectorsOf([kept, dropped, { ...kept, text: 'edited' }], 'small');
  expect([...vector.values]).toEqual([95, -127, 0]);
  expect(vector.scale).toBeCloseTo(0.8 / 127, 6);
  expect(others).toEqual([undefined, undefined]);
  expect(readFileSync(join(folder, 'vectors.jsonl'), 'utf8')).toContain('"values":"X4EA"');
});
