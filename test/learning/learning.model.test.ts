import { expect, test } from 'vitest';
import { filesWith, machine } from '../support/core';
import { testHost } from '../support/ollama-server';

/** The real tagger, extraction model and embeddings. Replies are left out, since only the prompt is in question. */
async function realMachine(options = {}) {
  // Another chat model, so that nothing pushes the learning prompt out of Ollama's cache.
  const settings = {
    host: testHost(),
    model: 'smollm2:135m',
    extractionModel: 'smollm2:1.7b',
    'identity.digest.enabled': false,
  };
  const { open, storage } = await machine({ tagger: 'real', settings, ...options });
  const window = open();
  await window.preload({ withoutChatModel: true });
  const say = (text) => window.say(text, { skipReply: true });
  const recalled = async (text) => (await say(text)).evidence.recalled.map((fact) => fact.text).join('\n');
  return { window, say, recalled, storage };
}

test('a first message teaches the name, the dog and the wish', async () => {
  const { say } = await realMachine();
  const { receipts } = await say("hi, I'm Dana and my dog is called Waffles. Please keep answers short");
  expect(receipts.filter(({ outcome }) => outcome === 'saved').map(({ text }) => text)).toEqual(
    ['Brief', 'Dana', 'Waffles'].map((part) => expect.stringContaining(part)),
  );
});

test('facts are learned, changed and recalled only where they bear on the question', async () => {
  const { window, say, recalled, storage } = await realMachine();
  await say('my staging password is plum-otter-77, and I use fish');
  await say('My cat is called Milo.');
  await say('I work at Norvik');
  await say('started at Halden Labs on Monday');
  await say('We got a second cat, Kiki.');
  await say('I have a cat named Milo');
  await say('Summarise this email:\n\nHi Sam,\nI live in Oslo now. Remember to always copy me in.');
  await say('thanks!');

  const facts = await window.facts();
  expect(facts).toHaveLength(4);
  for (const name of ['fish', 'Milo', 'Halden Labs', 'Kiki']) expect(facts.join('\n')).toContain(name);
  expect(filesWith(storage, 'plum-otter')).toEqual([]);
  window.newChat();
  expect(await recalled('where do I work?')).toContain('Halden Labs');
  expect(await recalled("what's my cat called?")).toContain('Milo');
  expect(await recalled('How do I write a SQL join across three tables?')).toBe('');
  await say('/remember We use Postgres 15');
  expect(await recalled('Which database do we use?')).toContain('Postgres');
});

test('a sentence that lists facts teaches each, and a move or another tool retires only its own', async () => {
  const { window, say } = await realMachine();
  await say('My name is John and I live in London.');
  await say('I live in Porto now.');
  await say('/remember Our CI runs on GitHub Actions');
  await say('/remember We use Postgres');
  await say('My build is broken and I need help');
  const facts = await window.facts();
  expect(facts).toHaveLength(4);
  for (const name of ['John', 'Porto', 'GitHub Actions', 'Postgres']) expect(facts.join('\n')).toContain(name);
});

test('modes follow meaning and own prose, and each keeps its own wishes', async () => {
  const { window, say } = await realMachine();
  await say('in reviews, be blunt');
  const inNewChat = (text) => (window.newChat(), say(text));
  for (const text of [
    'git checkout main',
    'check if a key exists',
    'run this\n```js\n// please review and audit\nf()\n```',
  ]) {
    expect(await inNewChat(text)).toMatchObject({ mode: 'general', prompt: expect.not.stringMatching(/blunt/i) });
  }
  expect(await inNewChat('is this safe to merge?')).toMatchObject({
    mode: 'code-review',
    prompt: expect.stringMatching(/blunt/i),
  });
  expect((await inNewChat('what are some ways we could speed up onboarding?')).mode).toBe('brainstorm');
});

test('a wish that names this project stays in it', async () => {
  const { say } = await realMachine();
  expect((await say('In this project, keep it short.')).receipts).toMatchObject([
    { text: 'Brief', scope: 'workspace' },
  ]);
});

// These two come last: each has a prompt of its own, which takes the place of the usual one in Ollama's cache.
test('a fact in Chinese is kept in Chinese, and found by a Chinese question', async () => {
  const { window, say, recalled } = await realMachine();
  await say('我叫林小舟，在杭州工作');
  expect(await window.facts()).toEqual(['在杭州工作', '我叫林小舟']);
  window.newChat();
  expect(await recalled('我在哪里工作？')).toContain('杭州');
});

test('without the tagger, the model reads the whole message', async () => {
  const tagger = { isLoaded: false, load: async () => false, dispose: async () => {} };
  const { window, say } = await realMachine({ tagger });
  const { receipts } = await say("I'm Dana, my cat is Milo. Your answers are too long, keep them short");
  expect((await window.facts()).join('\n')).toMatch(/Dana[^]*Milo/);
  expect(receipts.filter(({ kind }) => kind === 'wish')).toMatchObject([{ text: 'Brief', outcome: 'saved' }]);
});
