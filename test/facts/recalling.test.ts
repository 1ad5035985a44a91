import { expect, test } from 'vitest';
import { machine } from '../support/core';
import { CAT, tagger } from '../support/dana';

async function knowing(...facts) {
  const computer = await machine({ tagger });
  computer.ollama.models = computer.ollama.models.filter(({ isEmbedder }) => !isEmbedder);
  const window = computer.open();
  for (const fact of facts) await window.runCommand(`/remember ${fact}`);
  return window;
}

test('with keywords alone, the cat stays out of a question about SQL and enters one about cats', async () => {
  const window = await knowing('my cat is Milo', 'I use fish');
  const question = 'How do I use a window function in SQL?';
  expect((await window.say(question)).evidence).toMatchObject({ recalled: [], messages: [{}, { content: question }] });
  expect((await window.say('what do cats eat?')).evidence.recalled).toMatchObject([{ text: CAT, via: 'search' }]);
});

test('relations are followed for two hops and no further', async () => {
  const window = await knowing(
    'my manager is Odalys',
    'Odalys owns Fjord',
    'Fjord runs on Nomad',
    'Nomad needs Consul',
  );
  const { evidence } = await window.say('who is my manager?');
  expect(evidence.recalled.map(({ via }) => via)).toEqual(['search', 'graph', 'graph']);
  expect(evidence.messages.at(-1).content).toContain(
    "- User's manager is Odalys\n- Odalys → owns → Fjord\n- Fjord → runs on → Nomad\n</memory>",
  );
});

test('standing rules are in every prompt, and the system message stays the same from turn to turn', async () => {
  const window = await knowing('never abbreviate names', 'always use tabs', 'my cat is Milo');
  const { system } = await window.say('What is a monad?');
  expect(system).toContain('- Never abbreviate names');
  expect(system).toContain('- Always use tabs');
  expect((await window.say('Always use tabs? What is my cat called?')).system).toBe(system);
  await window.say('always use tabs');
  expect((await window.say('And a functor?')).system).toBe(system);
});

test('at most seven memories are recalled', async () => {
  const said = [
    'sells coffee',
    'takes bikes',
    'has cabins',
    'runs hourly',
    'allows dogs',
    'needs tickets',
    'burns diesel',
    'carries mail',
    'offers wifi',
  ];
  const window = await knowing(...said.map((what) => `the ferry ${what}`));
  expect((await window.say('the ferry?')).evidence.recalled).toHaveLength(7);
});
