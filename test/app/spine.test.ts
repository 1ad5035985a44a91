import { expect, test } from 'vitest';
import { machine, scriptedTagger } from '../support/core';

const INTRODUCTION = "I'm Dana, my cat is Milo. Your answers are too long, keep them short";
const tagger = scriptedTagger({
  spans: { "I'm Dana": { topic: 'name' }, 'my cat is Milo': { topic: 'pet' }, 'keep them short': 'length:brief' },
});

test('what is said once is known to a new chat in another folder', async () => {
  const { open } = await machine({ tagger });
  const { receipts } = await open('/one').say(INTRODUCTION);
  expect(receipts.map(({ summary }) => summary)).toEqual([
    'Wish noted everywhere: Brief',
    'Remembered everywhere: User is Dana',
    "Remembered everywhere: User's cat is Milo",
  ]);

  const { evidence, system } = await open('/two').say("what's my cat called?");
  expect(evidence.messages.at(-1).content).toContain("- User's cat is Milo");
  expect(system).toMatch(/## User Interaction Style\n\nKeep answers brief/);
  expect(evidence.summary).toBe('Used 2 memories · brief');
});

test('with Ollama down the message is kept, its wish holds, and its facts follow when Ollama is back', async () => {
  const { open, ollama } = await machine({ tagger });
  const window = open();
  await ollama.stop();
  const failed = await window.say(INTRODUCTION);
  expect(failed.problem.kind).toMatch(/^ollama-/);
  expect(failed.receipts.map(({ text }) => text)).toEqual(['Brief']);
  expect((await window.sidebar()).health).toMatchObject({ state: 'blocked', pending: 1 });

  await ollama.start();
  const retried = await window.say(INTRODUCTION, { retryOf: failed.turn });
  expect(retried.reply).toBe('Fine.');
  expect(await window.facts()).toEqual(['User is Dana', "User's cat is Milo"]);
  expect(await window.transcript(window.session)).toHaveLength(1);
  expect((await window.sidebar()).health).toMatchObject({ state: 'learning', pending: 0 });
});
