import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { filesWith, machine } from '../support/core';
import { FISH, tagger } from '../support/dana';

const RETAINING = { tagger, settings: { 'chat.retentionDays': 90 } };

test.each([91, 365, -365])('a chat is kept when the clock moves by %i days', async (days) => {
  const { open, clock } = await machine({ tagger });
  const window = open();
  await window.say('Where is Zanzibar?');
  clock.advance(days * DAY);
  await window.settle();
  await open().settle();
  expect(await window.sessions()).toMatchObject([{ title: 'Where is Zanzibar?' }]);
});

test('with a retention, a log goes once it is past, and its facts stay', async () => {
  const { open, clock, file } = await machine(RETAINING);
  const window = open();
  await window.say('I use fish');
  const log = file(`sessions/${window.session}.jsonl`, '/projects/app');
  clock.advance(89 * DAY);
  await window.settle();
  expect(existsSync(log)).toBe(true);
  clock.advance(2 * DAY);
  await window.settle();
  expect([existsSync(log), await window.facts()]).toEqual([false, [FISH]]);
});

test('a retention reaches other projects and other users too, even during a pause', async () => {
  const { open, clock, storage } = await machine(RETAINING);
  const abandoned = open('/abandoned');
  await abandoned.say('What is Zanzibar?');
  await abandoned.say('/user Sam');
  await abandoned.say('Where is Zanzibar?');
  await abandoned.dispose();
  const window = open();
  await window.say('/identity pause');
  expect(filesWith(storage, 'Zanzibar')).toHaveLength(2);
  clock.advance(91 * DAY);
  await window.settle();
  expect(filesWith(storage, 'Zanzibar')).toEqual([]);
});

test('a retention leaves a chat with a message that is still to be learned', async () => {
  const { open, clock, ollama } = await machine(RETAINING);
  const window = open();
  await ollama.stop();
  await window.say('I use fish');
  clock.advance(91 * DAY);
  await window.settle();
  await ollama.start();
  await window.settle();
  expect(await window.facts()).toEqual([FISH]);
});
