import { expect, test } from 'vitest';
import { filesWith, machine, scriptedTagger } from '../support/core';

const rule = { topic: 'rule', personal: 0 };

async function knowing(spans, pairs = {}) {
  const computer = await machine({ tagger: scriptedTagger({ spans, pairs }) });
  return { ...computer, window: computer.open() };
}

test("a rule and a decision are kept in the user's words, with no question to the model", async () => {
  const { window, ollama } = await knowing({
    'never mock the clock': rule,
    'Vite over webpack because it starts faster': { topic: 'decision', personal: 0 },
  });
  await window.say('never mock the clock. Vite over webpack because it starts faster');
  expect(await window.facts()).toEqual(['Never mock the clock', 'Vite over webpack because it starts faster']);
  expect(ollama.questions()).toEqual([]);
});

test.each([
  ['no lodash, use the built-ins', ['No lodash, use the built-ins']],
  ['no lodash, no moment anywhere', ['No lodash', 'No moment anywhere']],
])('%j is %j', async (message, rules) => {
  const { window } = await knowing({ 'no lodash': rule, 'use the built-ins': rule, 'no moment anywhere': rule });
  await window.say(message);
  expect(await window.facts()).toEqual(rules);
});

test('an order that may be a one-off is kept only once the user says that they had to repeat it', async () => {
  const { window } = await knowing({ 'use the logger': { ...rule, label: 'maybe' } });
  await window.say('use the logger');
  expect(await window.facts()).toEqual([]);
  await window.say('ugh, use the logger, how many times');
  expect(await window.facts()).toEqual(['Use the logger']);
  expect(JSON.parse(await window.exportAll()).observations.map(({ value }) => value)).not.toContain('frustrated');
});

test('a yes with no reply before it accepts nothing, and a proposal is quoted without its code', async () => {
  const { window, ollama } = await knowing({ 'yes, always': 'accept' });
  ollama.reply = () => 'Shall I sort the imports?\n```ts\nimport a from "a";\n```';
  await window.say('yes, always');
  expect(await window.facts()).toEqual([]);
  await window.say('yes, always');
  expect(await window.facts()).toEqual([
    'The assistant proposed “Shall I sort the imports?”, and User said “yes, always”',
  ]);
});

test('a piece of a clause is no fact', async () => {
  const { window } = await knowing({ 'Redis and Postgres now': { topic: 'stack', personal: 0 } });
  await window.say('have a look at Redis and Postgres now');
  expect(await window.facts()).toEqual([]);
});

test('a secret that only the tagger knows for one leaves the log and the reply, and the rest is learned', async () => {
  const { window, ollama, storage } = await knowing({ marmalade: 'secret', 'I use fish': { topic: 'shell' } });
  ollama.reply = () => 'Do not share marmalade.';
  await window.say('the door opens to marmalade, and I use fish');
  expect(await window.facts()).toEqual(['User uses fish']);
  expect(filesWith(storage, 'marmalade')).toEqual([]);
  expect(JSON.stringify(ollama.questions())).not.toContain('marmalade');
});

test('a reply that was given while learning was paused is no proposal', async () => {
  const { window, ollama } = await knowing({ 'yes, always': 'accept' });
  ollama.reply = () => 'Shall I sort the imports?';
  await window.say('/identity pause');
  await window.say('the imports are a mess');
  await window.say('/identity resume');
  await window.say('yes, always');
  expect(await window.facts()).toEqual([]);
});
