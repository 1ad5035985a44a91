import { expect, test } from 'vitest';
import { machine } from '../support/core';

async function told(message) {
  const window = (await machine({ tagger: 'real' })).open();
  const { receipts } = await window.say(message, { skipReply: true });
  const texts = receipts.filter(({ outcome }) => outcome === 'saved').map(({ text }) => text);
  await window.dispose();
  return texts;
}

const containing = (parts) => parts.map((part) => expect.stringContaining(part));

// The tagger is real in these, and the model agrees with whatever it is asked.
test.each([
  ["Please keep answers short. I'm Noor and my parrot is named Kiwi", ['Brief', 'Noor', 'Kiwi']],
  ["good morning! keep it brief, I'm Ines and I work on an Android app", ['Brief', 'Ines', 'Android']],
  ["Hello 👋 I'm Ken and I live in Kyoto, please be brief. how do I undo a commit?", ['Brief', 'Ken', 'Kyoto']],
  ["hi, I'm stuck and my build is broken. Please keep answers short", ['Brief']],
  ["Let's play a game. I'm Gandalf and my horse is called Shadowfax.", []],
  ["Here is a test string. I'm Bob and my dog is called Rex. Tokenize it", []],
])('%j teaches %j', async (message, parts) => {
  expect(await told(message)).toEqual(containing(parts));
});

test('the tagger finds a fact in the middle of a long message', async () => {
  const filler = 'After that the spinner stays on screen for a second, and then the list jumps. '.repeat(20);
  expect(await told(`${filler}My dog is called Waffles. ${filler}`)).toEqual(containing(['Waffles']));
});

test.each([
  ["No, don't use axios here, we use the fetch wrapper in src/lib/http.ts", [/axios.*src\/lib\/http\.ts/]],
  ['We decided on SQS instead of Kafka because nobody here wants to run brokers', [/SQS instead of Kafka because/]],
  ["In src/legacy/ don't refactor anything", [/src\/legacy\/ don't refactor/]],
  ["Don't touch the auth module until Friday", [/until Friday \(\d+ \w+ \d{4}\)/]],
  [
    "Stop adding comments that restate the code. I've told you three times",
    [/^Stop adding comments that restate the code$/],
  ],
  ['I like option B', []],
  ['we also have merge conflicts', []],
  ['do 1, 2 and 4', []],
])('in passing, %j teaches %s', async (message, patterns) => {
  expect(await told(message)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
});

test('a proposal is kept when it is accepted for good, and not when it is only let go ahead', async () => {
  const { open, ollama } = await machine({ tagger: 'real' });
  ollama.reply = () => 'I could wrap each handler in a Result type. Shall I do that?';
  const window = open();
  await window.say('the errors in the handlers are a mess');
  await window.say('yes, go ahead');
  expect(await window.facts()).toEqual([]);
  await window.say('Yes, do that, and stick with it from now on');
  expect(await window.facts()).toEqual([expect.stringMatching(/^The assistant proposed “I could wrap each handler/)]);
});

test('a remark lifts the rule that it contradicts, and a report on the work lifts none', async () => {
  const window = (await machine({ tagger: 'real' })).open();
  for (const rule of ['handlers never throw', 'tests must pass before a commit'])
    await window.runCommand(`/remember ${rule}`);
  await window.say('the tests pass now');
  await window.say('Actually handlers can throw now');
  expect(await window.facts()).not.toContain('handlers never throw');
  expect(await window.facts()).toContain('tests must pass before a commit');
});

test.each([
  ['My name is Bob and my dog is called Rex', ['Bob', 'Rex']],
  ['I tried that and my tests still fail', []],
])('with nothing else in the message, %j teaches %j', async (message, parts) => {
  expect(await told(message)).toEqual(containing(parts));
});
