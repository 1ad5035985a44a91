import { expect, test } from 'vitest';
import { TRAIT_VALUES } from '../../src/base/vocabulary';
import { contradicts, mentionedStyles } from '../../src/style/mentioned-styles';
import { styleKey } from '../../src/style/observation';
import { withinCaps } from '../../src/style/observation-store';
import { machine, scriptedTagger } from '../support/core';
import { daysAgo, directive, signs, styleOf, wish } from './support';
import fc from 'fast-check';

const seed = 23;
const STYLES = Object.entries(TRAIT_VALUES).flatMap(([trait, values]) => values.map((value) => `${trait}:${value}`));
const style = fc.constantFrom(...STYLES);
const opposites = fc.constantFrom(...Object.entries(TRAIT_VALUES)).chain(([trait, values]) =>
  fc.shuffledSubarray(
    values.map((value) => `${trait}:${value}`),
    { minLength: 2, maxLength: 2 },
  ),
);
const mode = fc.constantFrom('general', 'code-review', 'brainstorm');
const scope = fc.constantFrom('global', 'workspace');

test('a wish outlives 365 days and 10,000 inferred observations', () => {
  const property = fc.property(
    opposites,
    fc.array(style, { maxLength: 4 }),
    mode,
    ([wanted, opposite], noise, mode) => {
      let stored = [wish(wanted, { at: daysAgo(365), session: 'chat-0' })];
      const seen = [opposite, ...noise];
      for (let batch = 0; batch < 250; batch++) {
        const fields = { at: daysAgo(364 * (1 - batch / 249)), session: `chat-${batch >> 2}`, confidence: 1 };
        stored = withinCaps([...stored, ...signs(40, seen[batch % seen.length], fields)]);
      }
      expect(stored).toHaveLength(100);
      const { styles, guide } = styleOf(stored, { mode });
      expect(styles).toContain(wanted);
      expect(styles).not.toContain(opposite);
      expect(mentionedStyles(guide.text).map(styleKey)).toContain(wanted);
    },
  );
  fc.assert(property, { seed, numRuns: 12 });
});

test('the newer of two opposite wishes wins, however often the older was said and in whatever order they are stored', () => {
  const amount = fc.integer({ min: 1, max: 120 });
  const property = fc.property(
    opposites,
    amount,
    amount,
    mode,
    scope,
    fc.boolean(),
    (pair, repeats, gap, mode, scope, isLate) => {
      const [older, newer] = pair;
      const earlier = Array.from({ length: repeats }, () => wish(older, { at: daysAgo(3 + gap), mode, scope }));
      const later = [wish(newer, { at: daysAgo(3), mode, scope }), ...signs(5, older)];
      const { styles, guide } = styleOf(withinCaps(isLate ? [...later, ...earlier] : [...earlier, ...later]), { mode });
      expect(styles).toEqual([newer]);
      expect(guide.text).toContain(directive(newer));
      expect(guide.text).not.toContain(directive(older));
    },
  );
  fc.assert(property, { seed });
});

test('the guide never passes 500 characters, contradicts a trait or loses one', () => {
  const word = fc.constantFrom(
    ...'be never no avoid and but brief detailed long casual formal blunt gentle bullets prose examples emoji expert beginner fluff unquestionably , . ! ? \n'.split(
      ' ',
    ),
    'reply in French',
    'go ahead',
  );
  const text = (limit) =>
    fc.array(word, { maxLength: 90, size: 'max' }).map((words) => words.join(' ').slice(0, limit).trim());
  const anyStyle = fc.oneof(
    { weight: 6, arbitrary: style },
    fc.constantFrom('language:de', 'language:az', 'other:terse', 'other:tests-memory'),
    text(299).map((words) => `other:x${words.replaceAll('\n', ' ')}`),
  );
  const observation = fc
    .record({ style: anyStyle, mode, scope, days: fc.nat(60), isStated: fc.boolean(), isPinned: fc.boolean() })
    .map(({ style, days, isStated, ...fields }) =>
      isStated ? [wish(style, { ...fields, at: daysAgo(days) })] : signs(4, style, { at: daysAgo(days) }),
    );
  const observations = fc.array(observation, { maxLength: 40, size: 'max' });
  const property = fc.property(observations, text(500), text(500), mode, (observations, general, review, mode) => {
    const own = { identity: { prompt: general }, context_overrides: { 'code-review': { prompt: review } } };
    const { guide, traits } = styleOf(observations.flat(), { mode, own });
    const closed = traits.filter(({ trait }) => trait !== 'other');
    expect(guide.text.length).toBeLessThanOrEqual(500);
    expect(contradicts(guide.text, closed)).toBe(false);
    expect(mentionedStyles(guide.text).map(styleKey)).toEqual(expect.arrayContaining(closed.map(styleKey)));
  });
  fc.assert(property, { seed, numRuns: 400 });
});

test("nothing of one user reaches another's prompt", async () => {
  const MARKS = { default: 'Quillon', 'Ana María': 'Zephyrine', '../default': 'Brontide' };
  const spans = Object.values(MARKS).flatMap((mark) => [
    [`my cat is ${mark}`, { topic: 'pet' }],
    [`always sign as ${mark}`, 'wish'],
  ]);
  const deeds = [
    (window, mark) => window.say(`my cat is ${mark}`),
    (window, mark) => window.say(`always sign as ${mark}`),
    (window, mark) => window.say(`does the cat ${mark} appear in this chat?`),
    (window, mark) => window.act({ type: 'edit-guide', text: `Talk like ${mark}.` }),
    (window, mark) => window.act({ type: 'save-mode', name: 'pets', prompt: `Praise ${mark}.`, trigger: 'cat' }),
  ];
  const step = fc.tuple(fc.constantFrom(...Object.keys(MARKS)), fc.constantFrom(...deeds), fc.nat(1), fc.nat(1));
  const property = fc.asyncProperty(fc.array(step, { minLength: 7, maxLength: 9 }), async (steps) => {
    const { open } = await machine({ tagger: scriptedTagger({ spans: Object.fromEntries(spans) }) });
    const windows = [open('/one'), open('/one')];
    for (const [user, deed, switching, acting] of steps) {
      await windows[switching].say(`/user ${user}`);
      await deed(windows[acting], MARKS[user]);
      const { prompt } = await windows[acting].say('what is my cat called?');
      expect(Object.values(MARKS).filter((mark) => prompt.includes(mark))).toEqual([MARKS[user]]);
    }
  });
  await fc.assert(property, { seed, numRuns: 3 });
});
