import { describe, expect, test } from 'vitest';
import { mentionedStyles } from '../../src/style/mentioned-styles';
import { styleKey } from '../../src/style/observation';
import { withinCaps } from '../../src/style/observation-store';
import { daysAgo, directive, signs, styleOf, wish } from './support';

const [BRIEF, DETAILED] = ['length:brief', 'length:detailed'];
const old = { at: daysAgo(9) };
const review = { mode: 'code-review' };
const thoroughReviews = { ...review, own: { context_overrides: { 'code-review': { prompt: 'Be thorough.' } } } };

test.each([
  ['this message over pinned', [wish(DETAILED, { isPinned: true })], { wishes: [BRIEF] }, [BRIEF]],
  ['pinned over stated', [wish(BRIEF, { ...old, isPinned: true }), wish(DETAILED, review)], review, [BRIEF]],
  ['a pinned sign over stated', [...signs(1, BRIEF, { isPinned: true }), wish(DETAILED)], {}, [BRIEF]],
  ["stated over the mode's prompt", [wish(BRIEF)], thoroughReviews, [BRIEF]],
  ["the mode's prompt over inferred", signs(9, BRIEF), thoroughReviews, []],
  ['stated over inferred', [wish(BRIEF, old), ...signs(9, DETAILED)], {}, [BRIEF]],
  [
    'a free wish over inferred',
    [wish('other:always be formal'), ...signs(9, 'tone:casual')],
    {},
    ['other:always be formal'],
  ],
  [
    'the mode before general',
    [wish(BRIEF, { ...old, ...review }), wish(DETAILED, { scope: 'workspace' })],
    review,
    [BRIEF],
  ],
  ['workspace before global', [wish(BRIEF, { ...old, scope: 'workspace' }), wish(DETAILED)], {}, [BRIEF]],
  ['the later of one message', [wish(DETAILED), wish(BRIEF)], {}, [BRIEF]],
  ["no other mode's wish", [wish(BRIEF, review)], { mode: 'brainstorm' }, []],
  ['no suggestion or withdrawn wish', [wish(BRIEF, { isSuggested: true }), wish(DETAILED, { retiredBy: 't' })], {}, []],
])('authority: %s', (_, observations, options, expected) => {
  expect(styleOf(observations, options).styles).toEqual(expected);
});

describe('confidence', () => {
  const of = (observations) => styleOf(observations).traits[0]?.confidence;

  test('grows with the amount of evidence, and below 0.6 the trait is not used', () => {
    expect(of(signs(2, BRIEF))).toBeUndefined();
    expect(of(signs(3, BRIEF))).toBeCloseTo(2.1 / 3.3);
    expect(of(signs(10, BRIEF))).toBeCloseTo(7 / 8.2);
  });

  test('falls with disagreement and with age', () => {
    expect(of([...signs(10, BRIEF), ...signs(2, DETAILED)])).toBeCloseTo(7 / 9.6);
    expect(of([...signs(10, BRIEF), ...signs(8, DETAILED)])).toBeUndefined();
    expect(of(signs(10, BRIEF, { at: daysAgo(30) }))).toBeCloseTo(3.5 / 4.7);
    expect(of(signs(10, BRIEF, { at: daysAgo(90) }))).toBeUndefined();
  });

  test('of a wish grows when it is repeated, and does not age', () => {
    expect(of([wish(BRIEF, { at: daysAgo(900) })])).toBeCloseTo(0.9);
    expect(of([wish(BRIEF), wish(BRIEF)])).toBeCloseTo(0.95);
    expect(of([wish(BRIEF, { isPinned: true })])).toBe(1);
  });
});

describe('the caps', () => {
  const aging = (amount, session) =>
    Array.from(
      { length: amount },
      (_, index) => signs(1, BRIEF, { at: daysAgo(amount - index), session: session(index) })[0],
    );

  test('keep the newest 50 of a session and the newest 100 in all', () => {
    const [one, many] = [aging(70, () => 'chat'), aging(130, (index) => `chat-${index % 5}`)];
    expect(withinCaps(one)).toEqual(one.slice(20));
    expect(withinCaps(many)).toEqual(many.slice(30));
  });

  test('evict a superseded wish, and never one in force', () => {
    const inForce = Array.from({ length: 120 }, (_, index) => wish(`other:rule ${index}`, old));
    inForce.push(wish(BRIEF), wish(DETAILED, { ...old, ...review }));
    expect(withinCaps([wish(DETAILED, old), ...inForce, ...signs(3, BRIEF)])).toEqual(inForce);
  });
});

describe('the guide', () => {
  const writing = (prompt, fields) => ({ own: { identity: { prompt, ...fields } } });

  test("loses only the sentence of the user's own that a later wish contradicts", () => {
    const own = writing('Call me Skipper. Give detailed answers.', { edited: daysAgo(1) });
    expect(styleOf([wish(BRIEF)], own).guide.text).toBe(`Call me Skipper. ${directive(BRIEF)}`);
  });

  test("is the user's newer word on an earlier wish, in every mode", () => {
    const own = writing('Give detailed answers.', { edited: daysAgo(1) });
    expect(styleOf([wish(BRIEF, old)], own)).toMatchObject({
      author: 'user',
      guide: { text: 'Give detailed answers.' },
    });
    expect(styleOf([wish(BRIEF, old)], { ...own, ...review }).styles).toEqual([]);
    expect(styleOf([wish(BRIEF, { ...old, ...review })], { ...own, ...review }).styles).toEqual([BRIEF]);
  });

  test('hands on what has no room, so that one trait does not cost the user their words', () => {
    const long = `Talk ${'very '.repeat(96)}calmly.`;
    expect(styleOf([wish(BRIEF)], writing(long)).guide).toEqual({ text: directive(BRIEF), overflow: [long] });
  });

  test('hands on a free wish that is an exception to a trait', () => {
    const exception = 'other:explain each regex in detail';
    expect(styleOf([wish(BRIEF), wish(exception)]).guide).toEqual({
      text: directive(BRIEF),
      overflow: [directive(exception)],
    });
  });

  test('joins wrapped lines, and closes a point before the next', () => {
    const prompt = 'I maintain a compiler and would rather be told\nwhen I am wrong.\nNo fluff';
    expect(styleOf([wish(BRIEF)], writing(prompt)).guide.text).toBe(
      `I maintain a compiler and would rather be told when I am wrong. No fluff. ${directive(BRIEF)}`,
    );
  });

  test('stays the same when a wish is repeated', () => {
    const wishes = [wish(BRIEF, old), wish('tone:formal', { at: daysAgo(2) })];
    expect(styleOf([...wishes, wish(BRIEF)]).guide).toEqual(styleOf(wishes).guide);
  });

  test("gives way to a mode's prompt", () => {
    expect(styleOf([], { ...review, ...writing('Call me Skipper.') }).guide.text).toMatch(
      /^This is a code review\.(?!.*Skipper)/,
    );
  });
});

test('tone, pace and values follow from the traits, after what the user wrote that agrees with them', () => {
  const wishes = [wish(BRIEF), wish('tone:formal'), wish('directness:blunt')];
  const { profile } = styleOf(wishes);
  expect(profile).toMatchObject({ tone: 'formal and blunt', pace: 'quick' });
  expect(profile.values.sort()).toEqual(['candour', 'efficiency', 'precision']);

  const written = styleOf(wishes, { own: { identity: { tone: 'casual', pace: 'brisk', values: ['wit'] } } });
  expect(written.profile).toMatchObject({ tone: 'formal and blunt', pace: 'brisk' });
  expect(written.guide.overflow).toEqual(['Preferred pace: brisk', 'The user values: wit']);
});

test.each([
  ['Never wordy.', [BRIEF]],
  ['No fluff! Be brief.', [BRIEF]],
  ['Explain in detail, without emoji.', [DETAILED, 'emoji:unwanted']],
  ['Reply in German in this repo.', ['language:de']],
  ['Never reply in German.', []],
  ['Use long variable names and short functions.', []],
  ['Remember details for as long as you can.', []],
])('%j asks for %j', (text, expected) => {
  expect(mentionedStyles(text).map(styleKey)).toEqual(expected);
});
