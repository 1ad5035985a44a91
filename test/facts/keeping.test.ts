import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../../src/base/time';
import { machine, scriptedTagger } from '../support/core';
import { HALDEN, tagger } from '../support/dana';

const told = async (window, text) => (await window.say(`/remember ${text}`)).result.receipts;
const outcomes = (receipts) => receipts.map(({ outcome }) => outcome);

test('three rules are three facts, and all are in the next prompt', async () => {
  const credulous = {
    ...scriptedTagger(),
    compare: async (all) => all.map(() => ({ same: 1, replaces: 0, apart: 0 })),
  };
  const window = (await machine({ tagger: credulous })).open();
  const rules = ['Always follow Conventional Commits.', 'Never push directly to main.', 'No default exports.'];
  for (const rule of rules) expect(outcomes(await told(window, rule))).toEqual(['saved']);
  const { system } = await window.say('Hello');
  for (const rule of rules) expect(system).toContain(rule);
});

test('what stands beside a wish is kept too', async () => {
  const window = (await machine({ tagger })).open();
  await told(window, 'keep it short and cite the ticket');
  expect(await window.facts()).toEqual(['keep it short and cite the ticket']);
  expect(await told(window, 'keep it short')).toMatchObject([{ kind: 'wish' }]);
});

test.each([60 * MINUTE, 365 * DAY])('a correction holds after the clock went back by %i ms', async (ms) => {
  const { open, clock } = await machine({ tagger });
  const window = open();
  await told(window, 'The standup is at 9:30');
  await window.say('I work at Norvik');
  clock.advance(-ms);
  expect(outcomes(await told(window, 'The standup is at 10:00'))).toEqual(['saved', 'retired']);
  await open().say('I started at Halden Labs in May');
  expect(await window.facts()).toEqual(['The standup is at 10:00', HALDEN]);
});

test('after the clock went back, waiting messages and wishes count in the order in which they were written', async () => {
  const spans = {
    'be brief': 'length:brief',
    'answer in depth': 'length:detailed',
    'the wiki is at 10.0.0.1': 'fact',
    'the wiki is at 10.0.0.2': 'fact',
  };
  const { open, clock, ollama } = await machine({ tagger: scriptedTagger({ spans }) });
  const window = open();
  await ollama.stop();
  await window.say('be brief. the wiki is at 10.0.0.1');
  clock.advance(-60 * MINUTE);
  window.newChat();
  await window.say('answer in depth. the wiki is at 10.0.0.2');
  await ollama.start();
  await window.settle();
  expect(await window.facts()).toEqual(['The wiki is at 10.0.0.2']);
  expect((await window.sidebar()).modes[0].traits.map(({ quote }) => quote)).toEqual(['answer in depth']);
});

test('a relative date is stored with its day, and said again a week later it is the new day', async () => {
  const spans = { 'our code freeze is next Friday': 'fact' };
  const { open, clock } = await machine({ tagger: scriptedTagger({ spans }) });
  clock.advance(new Date(2031, 2, 8, 12).getTime() - clock.now().getTime());
  const window = open();
  await window.say('our code freeze is next Friday');
  expect(await window.facts()).toEqual([expect.stringContaining('next Friday (14 March 2031)')]);
  clock.advance(7 * DAY);
  expect(outcomes(await told(window, 'our code freeze is next Friday'))).toEqual(['saved', 'retired']);
  expect(await window.facts()).toEqual([expect.stringContaining('next Friday (21 March 2031)')]);
});

test('two windows that say the same at once store it once', async () => {
  const { open } = await machine();
  const receipts = await Promise.all([open(), open()].map((window) => told(window, 'Never deploy on a Friday')));
  expect(outcomes(receipts.flat()).sort()).toEqual(['saved', 'strengthened']);
  expect(await open().facts()).toHaveLength(1);
});

test('of two cities from two windows at once, one holds, and its window is told what it replaced', async () => {
  const spans = { 'I live in Oslo': { topic: 'place' }, 'I live in Turku': { topic: 'place' } };
  const { open } = await machine({ tagger: scriptedTagger({ spans }) });
  const receipts = await Promise.all(Object.keys(spans).map((text) => told(open(), text)));
  expect(receipts.map(outcomes).sort()).toEqual([['saved'], ['saved', 'retired']]);
  expect(await open().facts()).toEqual([receipts.find(({ length }) => length === 2)[0].text]);
});

test('what is handed over against a pinned fact is kept beside it, and the inbox asks', async () => {
  const window = (await machine()).open();
  const [{ id }] = await told(window, 'The standup is at 9:30');
  await window.act({ type: 'pin', id, pinned: true });
  expect(outcomes(await told(window, 'The standup is at 10:00'))).toEqual(['saved']);
  expect([(await window.facts()).length, (await window.sidebar()).inbox.length]).toEqual([2, 1]);
});
