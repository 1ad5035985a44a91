import { expect, test } from 'vitest';
import { REPLY_CUT } from '../../src/base/problem';
import { entriesOf } from '../../src/vscode/webviews/entries';
import { relayed } from '../agents/support';
import { repository } from '../project/repository';
import { machine, temporaryFolder } from '../support/core';

const endingBy = (reason, content) => () => ({
  raw: (response) => response.end(`${JSON.stringify({ message: { content }, done: true, done_reason: reason })}\n`),
});

test('a reply that is cut at the limit says so, also when the chat is reopened, and a whole one does not', async () => {
  const { open, ollama } = await machine();
  const window = open();
  ollama.reply = endingBy('length', 'First, the');
  expect(await window.say('explain monads')).toMatchObject({ reply: 'First, the', warnings: [REPLY_CUT] });
  ollama.reply = endingBy('stop', 'rest.');
  expect((await window.say('continue')).warnings).toEqual([]);
  expect(JSON.stringify(ollama.chats().at(-1))).not.toContain('cut off');
  expect(entriesOf(await open().transcript(window.session))).toMatchObject([
    { reply: 'First, the', warnings: [REPLY_CUT] },
    { reply: 'rest.', warnings: [] },
  ]);
});

test("a review and another assistant's chat say so too", async () => {
  const { open, ollama } = await machine();
  const window = open(repository(temporaryFolder(), { 'a.ts': 'let a = b;\n' }).folder);
  ollama.reply = endingBy('length', 'Line 1: b is not defined, and');
  expect((await window.say('/review a.ts')).reply).toMatch(/not defined, and\s+\*This answer was cut off/);
  expect((await relayed(window, {})).pieces.at(-1)).toContain(REPLY_CUT.message);
});
