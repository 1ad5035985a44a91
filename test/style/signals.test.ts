import { expect, test } from 'vitest';
import { ownProse } from '../../src/archive/own-prose';
import { inferObservations } from '../../src/learning/signals';
import { directive, labels, modeView, setUp } from './support';

const inferred = (text, surroundings) =>
  inferObservations(ownProse(text), { followsReply: true, ...surroundings }).map(({ value }) => value);

test.each([
  ['oh wow you do lol nice', ['casual']],
  ['I would be grateful if you could explain closures.', ['formal']],
  ['Thanks, that fixed the build.', ['appreciative']],
  ['Ugh, the build is broken again.', ['frustrated']],
  ['Do you remember where I work?', ['tests-memory']],
  ["What's my cat's name?", ['tests-memory']],
  ['What is my favourite editor?', ['tests-memory']],
  ['What about Windows?', ['follows-up']],
  ['regex for dates', ['terse']],
  ['thanks!', []],
  ['How do I parse a date in Go?', []],
  ["What's my mistake?", []],
  ['Do you remember how to exit vim?', []],
  ['No thanks, show the diff.', []],
  ['Thanks to the cache it is fast.', []],
  ['Why does it print "lol wtf"?', []],
  ['Explain this.\n```js\n// ugh, kinda hacky lol\n```', []],
])('%j shows %j', (text, expected) => {
  expect(inferred(text)).toEqual(expected);
});

test('a follow-up needs a reply before it, and a mood must be sure', () => {
  expect(inferred('What about Windows?', { followsReply: false })).toEqual([]);
  const mood = (probability) => ({ mood: { value: 'frustrated', probability } });
  expect([0.95, 0.7].map((sure) => inferred('It broke again.', mood(sure)))).toEqual([['frustrated'], []]);
});

test('three signs make a trait, and the same words again are no further sign', async () => {
  const { window } = await setUp();
  const { receipts } = await window.say('lol the parser works');
  expect(receipts).toMatchObject([{ kind: 'inferred', summary: 'Noticed: Casual', quote: 'lol the parser works' }]);
  await window.say('lol the parser works');
  await window.say('dunno why the lexer is slow');
  expect(await labels(window)).toEqual([]);
  await window.say('gonna need a faster lexer');
  expect((await modeView(window)).traits).toMatchObject([
    { label: 'Casual', reason: 'noticed 3 times, last today · everywhere' },
  ]);
  expect((await window.say('Why?')).system).toContain(directive('tone:casual'));
});
