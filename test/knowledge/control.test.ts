import { expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { filesWith, machine } from '../support/core';
import { CAT, FISH, HALDEN, NORVIK, summaries, tagger } from '../support/dana';

const undo = (window, { id, turn }) => window.act({ type: 'undo', id, turn });
const inbox = async (window) => (await window.sidebar()).inbox.map(({ text }) => text);

test('Undo of a change brings back what it replaced, and takes its receipts away', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('I work at Norvik');
  await undo(window, (await window.say('I started at Halden Labs in May')).receipts[0]);
  expect(await window.facts()).toEqual([NORVIK]);
  expect((await window.transcript(window.session)).map(summaries)).toEqual([[`Remembered everywhere: ${NORVIK}`], []]);
});

test('Undo of a change that has itself been replaced revives nothing', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('I work at Norvik');
  const { receipts } = await window.say('I started at Halden Labs in May');
  await window.say('I joined Tessel');
  await undo(window, receipts[0]);
  expect(await window.facts()).toEqual(['User joined Tessel']);
});

test('Undo of a repeat or a retraction leaves the fact as it was', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('my cat is Milo');
  const before = JSON.parse(await window.exportAll()).facts;
  for (const message of ['I have a cat named Milo', 'I gave the cat away']) {
    await undo(window, (await window.say(message)).receipts[0]);
    expect(JSON.parse(await window.exportAll()).facts).toEqual(before);
  }
});

test('Undo of a wish takes it out of the prompt, and a second Undo says that it is gone', async () => {
  const window = (await machine({ tagger })).open();
  const [receipt] = (await window.say('keep it short')).receipts;
  await undo(window, receipt);
  expect((await window.say('What is a monad?')).system).not.toMatch(/brief/i);
  await expect(undo(window, receipt)).rejects.toThrow('no longer kept');
});

test('Edit changes what is recalled, and refuses an empty text, a long one and a secret', async () => {
  const { open } = await machine({ tagger });
  const window = open();
  const [{ id }] = (await window.say('my cat is Milo')).receipts;
  const edit = (text) => window.act({ type: 'edit', id, text });
  await edit("User's ferret\nis Mo");
  await expect(edit(' ')).rejects.toThrow('no text');
  await expect(edit('x '.repeat(600))).rejects.toThrow('1,000 characters');
  await expect(edit('my password is hunter22')).rejects.toThrow('looks like a password');
  expect((await open().say('what is my ferret called?')).evidence.recalled).toMatchObject([
    { id, text: "User's ferret is Mo" },
  ]);
});

test('Move takes a fact or a wish to the other scope', async () => {
  const { open } = await machine({ tagger });
  const [here, there] = [open('/here'), open('/there')];
  for (const { id, scope } of (await here.say('I use fish. we use Postgres. keep it short.')).receipts) {
    await here.act({ type: 'move', id, scope: scope === 'global' ? 'workspace' : 'global' });
  }
  expect(await there.facts()).toEqual(["User's team uses Postgres"]);
  expect(await here.facts()).toEqual([FISH, "User's team uses Postgres"]);
  expect((await there.say('What is a monad?')).system).not.toMatch(/brief/i);
  expect((await here.say('What is a monad?')).system).toMatch(/brief/i);
});

test('a pinned fact is in every prompt until it is unpinned', async () => {
  const { open } = await machine({ tagger });
  const window = open();
  const [{ id }] = (await window.say('my cat is Milo')).receipts;
  await window.act({ type: 'pin', id, pinned: true });
  expect((await open().say('What is a monad?')).system).toContain(`## Preferences\n\n- ${CAT}`);
  await window.act({ type: 'pin', id, pinned: false });
  expect((await open().say('What is a monad?')).prompt).not.toContain('Milo');
});

test('/remember needs no Ollama, never duplicates, and refuses a secret', async () => {
  const { open, ollama, storage } = await machine({ tagger });
  await ollama.stop();
  const window = open();
  expect(summaries((await window.say('/remember that I use fish')).result)).toEqual([`Remembered everywhere: ${FISH}`]);
  expect(summaries((await window.say('/remember I use fish')).result)).toEqual([
    `Already remembered everywhere: ${FISH}`,
  ]);
  expect((await window.say('/remember my password is hunter22')).problem.kind).toBe('input');
  expect(filesWith(storage, 'hunter22')).toEqual([]);
  expect((await window.say('/memories fis')).result.lines.map(({ text }) => text)).toEqual(['1 memory', FISH]);
});

test('a project fact that is added again for everywhere holds everywhere', async () => {
  const { open } = await machine({ tagger });
  const window = open('/here');
  await window.say('we use Postgres');
  await window.act({ type: 'remember', text: 'we use Postgres', scope: 'global' });
  expect(await open('/there').facts()).toEqual(["User's team uses Postgres"]);
  expect(await window.facts()).toHaveLength(1);
});

test('with approveFirst, nothing is in a prompt until it is accepted, and nothing expires', async () => {
  const { open, clock } = await machine({ tagger, settings: { 'learning.approveFirst': true } });
  const window = open();
  await window.say('my cat is Milo, I use fish, keep it short');
  await window.say('my cat is Milo');
  clock.advance(30 * DAY);
  expect((await open().say('what is my cat called?')).prompt).not.toMatch(/Milo|brief/);
  expect(await inbox(window)).toEqual([CAT, FISH, 'Brief']);

  const { choices } = (await window.say('/inbox')).result;
  await window.say(choices.find(({ label }) => label === `Dismiss "${FISH}"`).command);
  await window.say('/inbox accept all');
  expect([await inbox(window), await window.facts()]).toEqual([[], [CAT]]);
  expect((await open().say('what is my cat called?')).prompt).toMatch(/brief[^]*Milo/);
});

test.each([
  ['oldest', (ids) => ids],
  ['newest', (ids) => ids.toReversed()],
])('suggestions that contradict or repeat each other end right when accepted %s first', async (_, order) => {
  const window = (await machine({ tagger, settings: { 'learning.approveFirst': true } })).open();
  for (const message of [
    'I work at Norvik',
    'I started at Halden Labs in May',
    'my cat is Milo',
    'I have a cat named Milo',
  ]) {
    await window.say(message);
  }
  for (const { id } of order((await window.sidebar()).inbox)) await window.act({ type: 'accept', id });
  expect(await window.facts()).toEqual(expect.arrayContaining([HALDEN, expect.stringContaining('Milo')]));
  expect(await window.facts()).toHaveLength(2);
});

test('a suggestion waits for its answer, also without approveFirst and after the clock jumps a year', async () => {
  const { open, clock } = await machine({ tagger });
  const window = open('/here', { 'learning.approveFirst': true });
  await window.say('my cat is Milo');
  window.settings['learning.approveFirst'] = false;
  clock.advance(365 * DAY);
  await window.settle();
  expect([await inbox(window), await window.facts()]).toEqual([[CAT], []]);
});

test('a suggestion leaves the inbox when the same is said for sure', async () => {
  const window = (await machine({ tagger })).open('/here', { 'learning.approveFirst': true });
  await window.say('my cat is Milo');
  await window.say('/remember my cat is Milo');
  expect([await inbox(window), await window.facts()]).toEqual([[], [CAT]]);
});
