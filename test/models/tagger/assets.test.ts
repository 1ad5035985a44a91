import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import classes from '../../../assets/tagger/classes.json';
import lock from '../../../package-lock.json';
import { BUILT_IN_MODES, MOODS, SCOPES, topicSchema, TRAIT_VALUES } from '../../../src/base/vocabulary';
import { createTokenizer } from '../../../src/models/tagger/tokenizer';
import { readWords } from '../../../src/models/tagger/words';
import parity from './parity.json';

test("the model's classes are those of the code", () => {
  const styles = Object.entries(TRAIT_VALUES).flatMap(([trait, values]) => values.map((value) => `${trait}:${value}`));
  const known = {
    label: ['none', 'fact', ...styles, 'language', 'wish', 'retract', 'goal', 'accept', 'maybe', 'secret'],
    position: ['inside', 'start'],
    scope: SCOPES,
    topic: topicSchema.options,
    binding: BUILT_IN_MODES,
    mode: BUILT_IN_MODES,
    mood: MOODS,
    verdict: ['apart', 'same', 'replaces'],
  };
  const asSets = (heads) => Object.entries<string[]>(heads).map(([head, names]) => [head, new Set(names)]);
  expect(asSets(classes)).toEqual(asSets(known));
});

test("the tokenizer agrees with the encoder's own", () => {
  const tokenize = createTokenizer(readFileSync('assets/tagger/tokens.txt', 'utf8').split('\n'));
  const tokensOf = (word: string) => readWords(word, tokenize).flatMap(({ tokens }) => tokens);
  const ours = Object.keys(parity.tokens).map((word) => [word, tokensOf(word).join(' ')]);
  expect(Object.fromEntries(ours)).toEqual(parity.tokens);
});

test('npm does not run the install script of onnxruntime-node, which downloads CUDA', () => {
  // npm runs it only if the lock file says that there is one. After an update of the package, delete that line again.
  expect(lock.packages['node_modules/onnxruntime-node']).not.toHaveProperty('hasInstallScript');
});
