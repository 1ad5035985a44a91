import { expect, test } from 'vitest';
import { faultOfGuide } from '../../src/learning/guide-wording';
import { detectLanguage } from '../../src/learning/language';
import { completeSpans, isFragment } from '../../src/learning/span-repair';
import { faultOfWording } from '../../src/learning/verification';
import { directiveOf } from '../../src/style/wording';

test.each([
  ['I use fish', 'User uses fish', undefined],
  ['my cat is Milo', "User's cat is named Milo", undefined],
  ["i don't use Gradle", 'User does not use Gradle', undefined],
  ['my cat is Milo', "User's cat is Luna", 'it adds words that the user did not say'],
  ['we run Postgres 16', "User's team runs Postgres", 'it leaves out a name or a number'],
  ['i sometimes write haskell', 'User writes haskell', 'it leaves out part of what was said'],
  ["I don't use Docker", 'User uses Docker', 'it changes a negation'],
  ['she owns our billing', "User owns the team's billing", 'it takes someone else for the user'],
  ['I moved from Vim to Zed', 'User moved from Zed to Vim', 'it swaps names'],
])('the wording of "%s" as "%s"', (quote, wording, fault) => {
  expect(faultOfWording(wording, quote)).toBe(fault);
});

test('a pronoun may be resolved only to a name that stands before it', () => {
  expect(faultOfWording("Odalys is User's lead", "she's my lead", ['Odalys'])).toBeUndefined();
  expect(faultOfWording("Odalys is User's lead", "she's my lead")).toMatch(/adds words/);
});

test('a guide must say all that the traits say, and nothing else', () => {
  const traits = [
    { trait: 'directness', value: 'blunt' },
    { trait: 'emoji', value: 'unwanted' },
  ];
  const faithful = traits.map(directiveOf).join(' ');
  expect(faultOfGuide(faithful, traits)).toBeUndefined();
  expect(faultOfGuide(directiveOf(traits[0]), traits)).toBe('it leaves out a trait');
  expect(faultOfGuide(`${faithful} Be casual.`, traits)).toBe('it asks for a style that the user did not');
  expect(faultOfGuide(`${faithful} They own a parrot.`, traits)).toBe('it adds something');
});

test.each([
  ['[my name is] Oriel, fix this', 'my name is Oriel'],
  ['[we host on Fly] machines and nothing else', 'we host on Fly machines'],
  ['[I keep hens (Ada and Grace]) out back', 'I keep hens (Ada and Grace)'],
  ['[jobs run on] big_pool_2, always', 'jobs run on big_pool_2'],
  ['[helpers live in] src/lib/util.ts', 'helpers live in src/lib/util.ts'],
  ['[i use nix] so give me a flake', 'i use nix'],
  ['[i use nix] give me a flake for it', 'i use nix'],
])('the span in "%s" runs to "%s"', (marked, completed) => {
  const text = marked.replace(/[[\]]/g, '');
  const [{ start, end }] = completeSpans(text, [
    { label: 'fact', start: marked.indexOf('['), end: marked.indexOf(']') - 1 },
  ]);
  expect(text.slice(start, end)).toBe(completed);
});

test.each([
  ['my editor is', true],
  ['been so for ages', true],
  ['by default', true],
  ['been at Quillon since May', false],
  ['tests use pytest', false],
])('"%s" is a fragment: %s', (clause, expected) => {
  expect(isFragment(clause)).toBe(expected);
});

test.each([
  ['Wir nutzen Postgres und Docker im Backend.', 'de'],
  ['私はRustとTypeScriptを使っています', 'ja'],
  ['why does useEffect run twice in src/app/main.tsx', 'en'],
  ['what does "je ne sais pas pourquoi il est parti" mean in this file', 'en'],
  ['ok', undefined],
])('the language of "%s" is %s', (prose, language) => {
  expect(detectLanguage(prose)).toBe(language);
});
