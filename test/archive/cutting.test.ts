import { expect, test } from 'vitest';
import { concernOf } from '../../src/archive/cues';
import { passagesAt, proposalIn } from '../../src/archive/cutting';
import { lastingOdds } from '../../src/archive/lasting';
import { supersedes } from '../../src/archive/superseding';

const turn = (text, more = {}) => ({
  id: 't',
  session: 's',
  at: '2026-01-02T10:00:00Z',
  text,
  isLearnable: true,
  ...more,
});
const textsOf = (text) => passagesAt([turn(text)], 0).map((passage) => passage.text);

test.each([
  ['Why this?\n```js\nconst secretSauce = 1;\n```', ['Why this?']],
  ['It fails\nTypeError: x is undefined\n    at run (a.js:1:2)', ['It fails']],
  ['Summarise this email:\nHi Bo,\nI moved to Oslo.\nBest, Al', ['Summarise this email:']],
  ['Translate this: I live in Oslo', ['Translate this: …']],
  [`The ticket says "${'all exports are late. '.repeat(6)}" and I disagree`, ['The ticket says … and I disagree']],
  ['Call it "Larder" and run `make all`', ['Call it "Larder" and run `make all`']],
  ['1234 5678', []],
])('of %j only the own prose is a passage', (message, passages) => {
  expect(textsOf(message)).toEqual(passages);
});

test.each(['Sentence number one is here. '.repeat(40), 'word '.repeat(400), '長'.repeat(900)])(
  'a long message is cut into short passages that lose nothing',
  (message) => {
    const texts = textsOf(message);
    expect(Math.max(...texts.map(({ length }) => length))).toBeLessThanOrEqual(260);
    expect(texts.join('').replaceAll(' ', '')).toBe(message.replaceAll(' ', ''));
  },
);

test.each([
  ['Done.\n```js\nx();\n```\nShall I use Turbine?', 'yes, always', 'Done. Shall I use Turbine?'],
  ['I formatted it with dayjs.', 'no, we use date-fns', 'I formatted it with dayjs.'],
  ['All tests pass.', 'ok, commit', undefined],
  ['Shall I use Turbine?', 'rename the module', undefined],
])('after %j, %j quotes %j', (reply, message, proposal) => {
  expect(proposalIn(reply, message)).toBe(proposal);
});

test('quotes no reply to a message that was paused or is forgotten', () => {
  const reply = { text: 'Shall I keep Oslo in mind?' };
  const after = (before) => passagesAt([{ ...before, reply }, turn('yes')], 1)[0].proposal;
  expect(after(turn('hello'))).toBe(reply.text);
  expect(after(turn('hello', { isLearnable: false }))).toBeUndefined();
  expect(after(turn(''))).toBeUndefined();
});

test.each([
  ['billing listens on port 4180', 'billing listens on port 4100', true],
  ['search listens on port 4180', 'billing listens on port 4100', false],
  ['search listens on port 4180 now', 'billing listens on port 4100', false],
  ['billing moved, its port is 4180 now', 'billing listens on port 4100', true],
  ['has the billing port changed?', 'billing listens on port 4100', false],
  ['now restart billing on that port', 'billing listens on port 4100', false],
])('%j supersedes %j: %s', (later, earlier, expected) => {
  expect(supersedes(later, earlier, 'which port does billing use?', 0.6)).toBe(expected);
});

test.each([
  ['What is a closure?', 'general'],
  ['Why did we drop Redis?', 'work'],
  ['add a retry to uploads', 'work'],
  ['Write a haiku about autumn.', 'unclear'],
])('%j is %s', (text, reach) => {
  expect(concernOf(text)).toBe(reach);
});

test('a rule is likelier to last than an order', () => {
  expect(lastingOdds('we never deploy on Fridays')).toBeGreaterThan(lastingOdds('run the tests again and push') + 2);
});
