import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cutIntoWindows, readWords } from '../../../src/models/tagger/words';

const oneToken = () => [1];
const wordsOf = (text: string) => readWords(text, oneToken).map(({ start, end }) => text.slice(start, end));
const windowsOf = (text: string, maxTokens: number) =>
  cutIntoWindows(text, readWords(text, oneToken), maxTokens).map((words) =>
    text.slice(words[0]!.start, words.at(-1)!.end),
  );

describe('readWords', () => {
  test.each([
    ["I don't use Node.js, C++ or C#.", ['I', "don't", 'use', 'Node.js', ',', 'C++', 'or', 'C#', '.']],
    ['hi👩🏽‍💻🇳🇴🇸🇪❤️there', ['hi', '👩🏽‍💻', '🇳🇴', '🇸🇪', '❤️', 'there']],
    ['Siobhán cafe\u0301 𝒳y', ['Siobhán', 'cafe\u0301', '𝒳y']],
    ['我叫林小舟，在杭州工作', ['我叫林小舟', '，', '在杭州工作']],
    ['one\r\n\r\n  two\nthree', ['one', '\n\r\n  ', 'two', '\n', 'three']],
    ['[SEP]', ['[', 'SEP', ']']],
    [' \t ', []],
  ])('splits %j', (text, expected) => {
    expect(wordsOf(text)).toEqual(expected);
  });

  test('loses nothing but spaces, and never cuts a surrogate pair', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (text) => {
        const words = wordsOf(text);
        expect(words.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
        expect(words.filter((word) => /\p{Surrogate}/u.test(word))).toEqual([]);
      }),
    );
  });

  test('spells line breaks and apostrophes as in training', () => {
    const spellings: string[] = [];
    readWords('I’m\n\nhere', (spelling) => [spellings.push(spelling)]);
    expect(spellings).toEqual(["I'm", '¶', 'here']);
  });

  test('gives every word a token, and an endless word only a few', () => {
    expect(readWords('\u200b', () => [])[0]!.tokens).toEqual([100]);
    const [word] = readWords('a-'.repeat(128_000) + 'a', (spelling) => [...spelling].map(() => 1));
    expect(word).toMatchObject({ start: 0, end: 256_001, tokens: Array(12).fill(1) });
  });

  test('stops at the last word that fits, without tokenizing the rest', () => {
    let calls = 0;
    const words = readWords('word '.repeat(1000), () => [calls++, 0], 5);
    expect([words.length, calls]).toEqual([2, 3]);
  });
});

describe('cutIntoWindows', () => {
  test.each([
    ['a b. c d', 9, ['a b. c d']],
    ['a b. c, d e f', 6, ['a b.', 'c, d e f']],
    ['a b\nc d e', 4, ['a b\n', 'c d e']],
    ['a b, c d e', 4, ['a b,', 'c d e']],
    ['a .env b c d', 4, ['a .env b', 'c d']],
    ['我。你，他', 4, ['我。', '你，他']],
    ['', 4, []],
  ])('cuts %j at %i tokens', (text, maxTokens, expected) => {
    expect(windowsOf(text, maxTokens)).toEqual(expected);
  });

  test('keeps every word, in order, within the limit', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom('a', 'bcd', ' ', '. ', ', ', '\n'), size: 'large' }), (text) => {
        const words = readWords(text, (spelling) => [...spelling].map(() => 1));
        const windows = cutIntoWindows(text, words, 16);
        expect(windows.flat()).toEqual(words);
        const sizes = windows.map((window) => window.flatMap((word) => word.tokens).length);
        expect(sizes.filter((size) => size < 1 || size > 16)).toEqual([]);
      }),
    );
  });
});
