import { expect, test } from 'vitest';
import { ownProse } from '../../src/archive/own-prose';
import { readWholeMessage } from '../../src/learning/whole-message';

test('a quote is found in any letter case, also after a letter whose lower case is longer', async () => {
  const text = JSON.stringify({ facts: [{ quote: 'my shell is FISH', topic: 'shell' }], wishes: [] });
  const asker = { model: async () => ({ ask: async () => ({ text }) }) };
  const { candidates } = await readWholeMessage(asker, ownProse('Hello from İzmir, my shell is fish'), true);
  expect(candidates.map(({ quote }) => quote)).toEqual(['my shell is fish']);
});
