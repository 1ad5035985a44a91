import { expect, test } from 'vitest';
import { findCandidates } from '../../src/learning/candidates';
import { wishesIn } from '../../src/learning/wishes';
import { scriptedTagger } from '../support/core';

async function candidatesIn(text, spans = {}) {
  return findCandidates({ text, quoted: [] }, (await scriptedTagger({ spans }).tag(text)).spans);
}

async function sureWishes(text, spans) {
  const wishes = wishesIn(await candidatesIn(text, spans), { own: [] }).filter(({ isSure }) => isSure);
  return wishes.map(({ trait, value, mode }) => `${trait}:${value}${mode === 'general' ? '' : `@${mode}`}`);
}

test.each([
  ['too wordy', ['length:brief']],
  ['Shorter, please.', ['length:brief']],
  ['Emoji are fine again.', ['emoji:wanted']],
  ['too short', ['length:detailed']],
  ['dont be formal', ['tone:casual']],
  ["don't be so formal", ['tone:casual']],
  ['brief in reviews, expansive in brainstorms', ['length:brief@code-review', 'length:detailed@brainstorm']],
  ['Write a commit message. Keep it short.', []],
  ['this function is too long', []],
  ['short', []],
  ['examples', []],
])('with no span from the tagger, "%s" asks for %j', async (text, expected) => {
  expect(await sureWishes(text)).toEqual(expected);
});

test('a plain wish corrects a doubtful span', async () => {
  const spans = { 'be more formal': { label: 'tone:casual', probability: 0.4 } };
  expect(await sureWishes('fix the import, and be more formal', spans)).toEqual(['tone:formal']);
});

test('of two values of a trait in one message, the later holds', async () => {
  const spans = { 'Finnish is hard for me': 'language', 'reply in Polish': 'language' };
  expect(await sureWishes('Finnish is hard for me, reply in Polish', spans)).toEqual(['language:pl']);
});

test('a fact that opens with a pronoun joins the one before it', async () => {
  const candidates = await candidatesIn('I have a cat, her name is Milo', {
    'I have a cat': 'fact',
    'her name is Milo': 'fact',
  });
  expect(candidates.map(({ quote }) => quote)).toEqual(['I have a cat, her name is Milo']);
});

test('a clause with no subject stays with the other person whom it follows', async () => {
  const spans = { 'our designer is Odalys': { topic: 'person' }, 'very patient': 'fact', 'I use fish': 'fact' };
  const candidates = await candidatesIn('our designer is Odalys, very patient, I use fish', spans);
  expect(candidates.map(({ quote }) => quote)).toEqual(['our designer is Odalys, very patient', 'I use fish']);
});

test.each([
  ['show it in the viewer', []],
  ['when you answer, show it in the viewer', ['format:code-first']],
])('a sure span that names no style: "%s" asks for %j', async (text, expected) => {
  expect(await sureWishes(text, { 'show it in the viewer': 'format:code-first' })).toEqual(expected);
});
