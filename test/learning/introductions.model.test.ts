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
