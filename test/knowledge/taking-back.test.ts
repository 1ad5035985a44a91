import { expect, test } from 'vitest';
import { labels, said } from '../style/support';
import { machine, scriptedTagger } from '../support/core';
import { CAT, HALDEN, NORVIK, tagger } from '../support/dana';

async function setUp(settings = {}) {
  const made = await machine({ tagger, settings });
  return { ...made, window: made.open() };
}

test('"scratch that" retires what the last message taught and nothing else, until it is undone', async () => {
  const { window } = await setUp();
  await window.say('my cat is Milo');
  await window.say('I work at Norvik');
  await window.say('I started at Halden Labs in May');
  const { receipts, lines } = (await window.say('Scratch that.')).result;
  expect(receipts.map(({ summary }) => summary)).toEqual([`No longer true: ${HALDEN}`]);
  expect(lines.at(-1).text).toBe(`True again: ${NORVIK}`);
  expect(await window.facts()).toEqual([NORVIK, CAT]);

  await window.act({ type: 'undo', id: receipts[0].id, turn: receipts[0].turn });
  expect(await window.facts()).toEqual([HALDEN, CAT]);
});

test('it takes back a wish, a retraction and a /remember', async () => {
  const { window } = await setUp();
  await window.say('my cat is Milo, no emoji');
  for (const message of ['keep it short', 'I gave the cat away', '/remember I use fish']) {
    await window.say(message);
    expect(await said(window, 'I was joking'), message).toMatch(/taken back/);
    expect([await window.facts(), await labels(window)]).toEqual([[CAT], ['No emoji']]);
  }
});

test('it takes back a goal, and what waits in the inbox', async () => {
  const { window } = await setUp({ 'learning.approveFirst': true });
  for (const message of ['/goal Ship the importer', 'my cat is Milo, keep it short']) {
    await window.say(message);
    expect(await said(window, 'just kidding')).toMatch(/taken back/);
  }
  expect(await window.sidebar()).toMatchObject({ agenda: [], inbox: [] });
});

test('a message that the model is still reading is never learned', async () => {
  const { window, open, ollama } = await setUp();
  const { reached, release } = ollama.hold('answer');
  await window.say('my cat is Milo', { settle: false });
  await reached;
  const other = open();
  other.session = window.session;
  expect((await other.say('jk', { settle: false })).result.lines[0].text).toMatch(/taken back/);
  release();
  await window.settle();
  expect([await window.facts(), (await window.sidebar()).health.pending]).toEqual([[], 0]);
});

test('after a message that taught nothing new, or with more to say, it goes to the model', async () => {
  const { window } = await setUp();
  expect((await window.say('scratch that')).reply).toBe('Fine.');
  await window.say('my cat is Milo');
  expect((await window.say('scratch that, use a map')).reply).toBe('Fine.');
  for (const message of ['rename this variable lol', 'I have a cat named Milo']) {
    await window.say(message);
    expect((await window.say('scratch that')).reply).toBe('Fine.');
  }
  expect(await window.facts()).toEqual([CAT]);
});

test('a bare "I was joking" does not end an earlier fact that it happens to fit', async () => {
  const eager = scriptedTagger({
    spans: { 'my cat is Milo': 'fact', 'I was joking': 'retract' },
    pairs: { 'my cat is Milo || I was joking': 'replaces' },
  });
  const window = (await machine({ tagger: eager })).open();
  for (const message of ['my cat is Milo', 'rewrite it in COBOL', 'I was joking']) await window.say(message);
  expect(await window.facts()).toEqual([CAT]);
});
