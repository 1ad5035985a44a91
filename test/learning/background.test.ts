import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { machine } from '../support/core';
import { CAT, FISH, tagger } from '../support/dana';

const failing = (status, error) => () => ({
  raw: (response) => response.writeHead(status).end(JSON.stringify({ error })),
});
const pending = async (window) => (await window.sidebar()).health.pending;

test('an outage holds up no later wish', async () => {
  const { open, ollama } = await machine({ tagger });
  const usual = ollama.answer;
  ollama.answer = failing(500, 'out of memory');
  const window = open();
  await window.say('I use fish');
  for (let attempt = 0; attempt < 4; attempt++) await window.settle();
  expect((await window.say('keep it short')).receipts).toMatchObject([{ text: 'Brief' }]);
  const { health } = await window.sidebar();
  expect(health).toMatchObject({ state: 'blocked', summary: 'Learning is waiting · 1 pending' });
  expect(health.problems[0].message).toContain('out of memory');
  ollama.answer = usual;
  await window.settle();
  expect(await window.facts()).toEqual([FISH]);
});

test('a turn that can never fit the window waits, and later ones are learned', async () => {
  const { open, ollama } = await machine({ tagger });
  const usual = ollama.answer;
  const overflow = failing(400, 'the input length exceeds the context length');
  ollama.answer = (body) => (body.messages.at(-1).content.includes('fish') ? overflow() : usual(body));
  const window = open();
  await window.say('I use fish');
  await window.say('my cat is Milo');
  expect([await window.facts(), await pending(window)]).toEqual([[CAT], 1]);
});

test('a reply interrupts background work, which then finishes', async () => {
  const { open, ollama } = await machine({ tagger });
  const window = open();
  const learning = ollama.hold('answer');
  await window.say('I use fish', { settle: false });
  await learning.reached;
  const reply = ollama.hold('reply');
  const asking = window.say('What is a monad?');
  await reply.reached;
  expect(ollama.questions()).toHaveLength(1);
  reply.release();
  await asking;
  expect(ollama.questions()).toHaveLength(2);
  expect(await window.facts()).toEqual([FISH]);
});

test('a wish does not wait for the model to finish an earlier turn', async () => {
  const { open, ollama } = await machine({ tagger });
  const window = open();
  const first = ollama.hold('answer');
  await window.say('I use fish', { settle: false });
  await first.reached;
  const second = ollama.hold('answer');
  await window.say('keep it short', { settle: false });
  await second.reached;
  expect((await window.say('What is a monad?')).system).toMatch(/brief/);
});

test('of two windows on a project, only the one with the lease learns', async () => {
  const { open, ollama } = await machine({ tagger });
  const [one, two] = [open(), open()];
  const learning = ollama.hold('answer');
  await one.say('I use fish', { settle: false });
  await learning.reached;
  await two.settle();
  expect(ollama.questions()).toHaveLength(1);

  await one.dispose();
  await two.settle();
  expect(JSON.parse(await two.exportAll()).facts).toMatchObject([{ text: FISH, mentions: [{ quote: 'I use fish' }] }]);
});

test("a killed window's lease is taken over once it is stale", async () => {
  const { open, file } = await machine({ tagger });
  const window = open();
  await window.settle();
  const lease = file('learning.lock/0123456789abcdef', '/projects/app');
  mkdirSync(lease, { recursive: true });
  const refreshing = setInterval(() => utimesSync(lease, new Date(), new Date()), 100);
  onTestFinished(() => clearInterval(refreshing));
  await window.say('I use fish');
  expect(await pending(window)).toBe(1);
  clearInterval(refreshing);
  utimesSync(lease, 0, 0);
  await window.settle();
  expect(await window.facts()).toEqual([FISH]);
});

test('a pause holds in every window, and what is said during it is never learned', async () => {
  const { open, ollama } = await machine({ tagger });
  const [one, two] = [open('/one'), open('/two')];
  const learning = ollama.hold('answer');
  await two.say('I use fish', { settle: false });
  await learning.reached;
  await one.say('/identity pause');
  learning.release();
  await two.say('my cat is Milo, keep it short');
  expect([await two.facts(), (await two.sidebar()).health.state]).toEqual([[], 'paused']);

  await one.say('/identity resume');
  await two.settle();
  expect(JSON.parse(await two.exportAll())).toMatchObject({ facts: [{ text: FISH }], observations: [] });
});

test('a window that lost its lease while the model was thinking learns nothing twice', async () => {
  const { open, ollama, file } = await machine({ tagger });
  const [one, two] = [open(), open()];
  const learning = ollama.hold('answer');
  await one.say('I use fish', { settle: false });
  await learning.reached;
  rmSync(file('learning.lock', '/projects/app'), { recursive: true });
  await two.settle();
  learning.release();
  await one.settle();
  const log = readFileSync(file(`sessions/${one.session}.jsonl`, '/projects/app'), 'utf8');
  expect(log.match(/"isFinal":true/g)).toHaveLength(1);
  expect(await one.transcript(one.session)).toMatchObject([{ receipts: [{ text: FISH }] }]);
});

test('learning goes on after the system clock is set back', async () => {
  const { open, file } = await machine({ tagger });
  const window = open();
  await window.say('hello');
  writeFileSync(
    file('checkpoint.json', '/projects/app'),
    JSON.stringify({ version: 1, settledBeforeMs: Date.now() + DAY }),
  );
  await window.say('I use fish');
  expect(await window.facts()).toEqual([FISH]);
});

test('what a closed window left pending is learned when another folder opens, each fact in its own scope', async () => {
  const { open, ollama } = await machine({ tagger });
  const first = open('/one');
  await ollama.stop();
  await first.say('my cat is Milo and we use Postgres');
  await first.dispose();
  await ollama.start();

  const second = open('/two');
  await second.settle();
  expect(await second.facts()).toEqual([CAT]);
  expect(await open('/one').facts()).toEqual([CAT, "User's team uses Postgres"]);
});
