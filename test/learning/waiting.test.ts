import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { machine, scriptedTagger } from '../support/core';
import { CAT, FISH, HALDEN, tagger } from '../support/dana';
import { saved } from '../transfer/support';

const health = async (window) => (await window.sidebar()).health;

/** The model answers with broken JSON when it is asked about `word`, until `recover` is called. */
async function failingAt(word) {
  const world = await machine({ tagger });
  const { ollama } = world;
  const usual = ollama.answer;
  ollama.answer = (body) => (body.messages.at(-1).content.includes(word) ? '{"lasting": tr' : usual(body));
  return { ...world, recover: () => (ollama.answer = usual) };
}

test('a message that the model fails at is shown as waiting, holds up no other, and is learned later', async () => {
  const { open, recover } = await failingAt('fish');
  const window = open();
  await window.say('I use fish');
  await window.say('my cat is Milo');
  expect(await window.facts()).toEqual([CAT]);
  expect(await health(window)).toMatchObject({ pending: 1, summary: 'Learning is waiting · 1 pending' });
  expect((await health(window)).problems[0].message).toMatch(/1 message could not be learned yet: .*broken JSON/);
  expect(JSON.stringify((await window.say('/memories')).result)).toContain('Still to be learned from: 1 message');
  recover();
  await window.settle();
  expect(await window.facts()).toEqual([FISH, CAT]);
  expect(await health(window)).toMatchObject({ pending: 0, state: 'learning' });
});

test.each([
  ['time has passed', ({ clock }, window) => (clock.advance(DAY), window)],
  ['another model is chosen', (_, window) => ((window.settings.extractionModel = 'chat:latest'), window)],
  ['the editor restarts', ({ open }) => open()],
])('a model that keeps failing is left alone until %s', async (_, change) => {
  const world = await failingAt('fish');
  const window = world.open();
  await window.say('I use fish');
  for (let pass = 0; pass < 12; pass++) await window.settle();
  expect(world.ollama.questions()).toHaveLength(8);
  world.recover();
  const later = change(world, window);
  await later.settle();
  expect(await later.facts()).toEqual([FISH]);
});

test('what is learned late does not replace what was said since', async () => {
  const { open, recover } = await failingAt('Norvik');
  const window = open();
  await window.say('I work at Norvik');
  await window.say('I started at Halden Labs in May');
  recover();
  await window.settle();
  expect(await window.facts()).toEqual([expect.stringContaining(HALDEN)]);
  expect((await health(window)).pending).toBe(0);
});

test('a turn that an older checkpoint passed over comes back', async () => {
  const { open, recover, file } = await failingAt('fish');
  const before = open();
  await before.say('I use fish');
  await before.dispose();
  const log = file(`sessions/${before.session}.jsonl`, '/projects/app');
  expect(readFileSync(log, 'utf8').match(/invalid-answer/g)).toHaveLength(3);
  utimesSync(log, new Date(), new Date(Date.now() - 2 * DAY));
  const checkpoint = { version: 1, settledBeforeMs: Date.now() - DAY };
  writeFileSync(file('checkpoint.json', '/projects/app'), JSON.stringify(checkpoint));
  recover();
  const window = open();
  await window.settle();
  expect(await window.facts()).toEqual([FISH]);
});

test('an imported message that the model fails at stays queued, and the rest is learned', async () => {
  const { open, recover } = await failingAt('fish');
  const window = open();
  const chat = ['I use fish, oddly enough', 'my cat is Milo'].map((text) => ({ sender: 'human', text }));
  await window.importFile(saved('conversations.json', JSON.stringify([{ chat_messages: chat }])));
  expect(await window.learnImports()).toMatchObject({ read: 1, waiting: 1, problem: { kind: 'model-failed' } });
  expect(await window.facts()).toEqual([CAT]);
  recover();
  expect(await window.learnImports()).toEqual({ read: 1, waiting: 0 });
  expect(await window.facts()).toEqual([FISH, CAT]);
  expect(await window.learnImports()).toEqual({ read: 0, waiting: 0 });
});

test('no suggestion is pushed out of the inbox by later ones', async () => {
  const clauses = Array.from({ length: 30 }, (_, index) => `I use Tool${index}x`);
  const spans = Object.fromEntries(clauses.map((clause) => [clause, 'fact']));
  const { open } = await machine({ tagger: scriptedTagger({ spans }) });
  await open('/projects/app', { 'learning.approveFirst': true }).say(clauses.join('. '));
  const other = open();
  await other.settle();
  expect(JSON.stringify((await other.say('/inbox')).result)).toContain('30 suggestions');
});
