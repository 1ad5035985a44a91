import { expect, test } from 'vitest';
import { said, setUp } from '../../style/support';
import { filesWith, machine, scriptedTagger } from '../../support/core';

test('/forget offers the memories with a name that is also an everyday word', async () => {
  const { window, storage } = await setUp();
  await window.say('/remember my brother is Will');
  await window.say('/remember my street is Willow Lane');
  const { choices } = (await window.say('/forget will')).result;
  expect(choices.map(({ label }) => label)).toEqual([`Forget "User's brother is Will"`]);
  await window.say(choices[0].command);
  expect([await window.facts(), filesWith(storage, 'brother')]).toEqual([["User's street is Willow Lane"], []]);
  for (const subject of ['the', '?'])
    expect(await said(window, `/forget ${subject}`)).toMatch(/a word that stands out/);
});

test('/inbox says how it is used when it is not told what to accept', async () => {
  const { window } = await setUp({ 'learning.approveFirst': true });
  await window.say('my cat is Milo');
  expect(await said(window, '/inbox accept')).toMatch(/with an id or "all"/);
  await window.say('/inbox Accept ALL');
  expect(await window.facts()).toHaveLength(1);
});

test('a goal keeps every step after it, and the form takes any text as a goal', async () => {
  const { window } = await setUp();
  await window.say('/goal Ship the importer -> write the parser -> test it');
  await window.act({ type: 'add-goal', text: 'List' });
  expect((await window.sidebar()).agenda).toMatchObject([
    { text: 'List' },
    { text: 'Ship the importer', nextAction: 'write the parser, then test it' },
  ]);
});

test("removing one's own prompt for a built-in mode leaves the window locked in it", async () => {
  const { window } = await setUp();
  await window.act({ type: 'save-mode', name: 'brainstorm', prompt: 'Go wild.', trigger: '' });
  await window.runCommand('/mode brainstorm');
  await window.act({ type: 'remove-mode', name: 'brainstorm' });
  expect(window.modeStatus()).toEqual({ name: 'brainstorm', isLocked: true });
});

test('/forget erases such a name outright when it has its capital, and leaves the everyday word', async () => {
  const { window, storage } = await setUp();
  await window.say('/remember Will is my manager');
  await window.say('Ask Will about the rota. Will it build? It will fail.');
  expect(await said(window, '/forget Will')).toMatch(/Forgot 1 fact/);
  expect([filesWith(storage, 'manager'), filesWith(storage, 'rota')]).toEqual([[], []]);
  expect(filesWith(storage, 'Will it build? It will fail.')).toHaveLength(1);
});

test('/memories says when a message is still to be learned from', async () => {
  const { open, ollama } = await machine({ tagger: scriptedTagger({ spans: { 'I use fish': 'fact' } }) });
  const window = open();
  const { reached, release } = ollama.hold('answer');
  await window.say('I use fish', { settle: false });
  await reached;
  const { result } = await window.say('/memories', { settle: false });
  release();
  expect(result.lines.map(({ text }) => text)).toEqual([
    'Nothing is remembered yet.',
    'Still to be learned from: 1 message.',
  ]);
});
