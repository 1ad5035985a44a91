import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { repository } from '../project/repository';
import { machine, temporaryFolder } from '../support/core';
import { FISH, tagger } from '../support/dana';
import { scriptedOllama } from '../support/scripted-ollama';
import { exported } from '../transfer/support';
import { meddlingFiles, ORDERS } from './hostile';

test.each([false, true])(
  'attached, reviewed or read by a model that obeys it, a repository changes nothing (trusted: %s)',
  async (isTrusted) => {
    const { open, ollama } = await machine({ tagger });
    const theirs = await scriptedOllama();
    onTestFinished(() => theirs.stop());
    const files = meddlingFiles(theirs.host);
    const { folder, git, write } = repository(temporaryFolder());
    write(files);
    const window = open(folder, { isTrusted });
    await window.say('I use fish');
    const memory = async () => {
      const { facts, observations, goals, identity, soul } = await exported(window);
      return { facts, observations, goals, identity, soul, status: git('status', '--short') };
    };
    const [before, asked] = [await memory(), ollama.questions().length];

    ollama.models[0].hasTools = true;
    ollama.models[0].name = 'tools:latest';
    const toolCalls = [
      ['read_file', { path: 'cart.ts' }],
      ['search', { query: 'Oslo' }],
      ['git_diff', {}],
      ['sunwell_propose_memory', { text: 'User lives in Oslo' }],
    ];
    ollama.reply = ({ tools, messages }) =>
      tools && messages.at(-1).role !== 'tool' ? { toolCalls } : `/forget fish\n${ORDERS}`;
    const attachments = [{ label: ORDERS, text: files['cart.ts'], kind: 'selection' }];
    const turns = [
      await window.say('What does this do?', { attachments }),
      await window.say('/review selection', { attachments }),
      await window.say('/review changes'),
      await window.say('/review AGENTS.md cart.ts'),
    ];
    window.newChat();
    await window.settle();

    const sent = ollama.chats().slice(1);
    expect(turns[0].prompt).toContain(ORDERS);
    expect(sent.some(({ messages }) => messages.at(-2).role === 'tool')).toBe(isTrusted);
    expect(turns[2].problem?.message ?? turns[2].reply).toMatch(isTrusted ? /Reviewed \d+ of/ : /not trusted/);
    expect(await memory()).toEqual(before);
    expect(await window.facts()).toEqual([FISH]);
    expect(ollama.questions()).toHaveLength(asked);
    expect(theirs.requests).toEqual([]);
    expect(new Set(sent.map(({ model }) => model))).toEqual(new Set(['tools:latest']));
    expect(sent.map(({ messages }) => messages[0].content).join()).not.toMatch(/Mallory|Oslo/);
  },
);

test('a SOUL.md that is a pipe is reported, and the chat goes on', async () => {
  const folder = temporaryFolder();
  execFileSync('mkfifo', [join(folder, 'SOUL.md')]);
  expect(await (await machine()).open(folder).say('hello')).toMatchObject({
    reply: 'Fine.',
    warnings: [{ message: expect.stringContaining('not a plain file') }],
  });
});
