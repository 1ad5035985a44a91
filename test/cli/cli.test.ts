import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { directive } from '../style/support';
import { repository } from '../project/repository';
import { filesWith } from '../support/core';
import { asLines, INTRODUCTION, terminal } from './terminal';

const BRIEF = directive('length:brief');

test('chat --json answers each line before it reads the next, and a later run knows what was learned', async () => {
  const { start, run, ollama } = await terminal();
  const child = start('chat --json');
  const output = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const say = async (text) => (child.stdin.write(`${asLines(text)}\n`), JSON.parse((await output.next()).value));
  expect(await say(INTRODUCTION)).toMatchObject({
    reply: 'Fine.',
    mode: 'general',
    recalled: [],
    learned: {
      facts: [{ text: "User's cat is Milo" }],
      observations: [{ trait: 'length', value: 'brief', source: 'stated' }],
    },
    pending: 0,
  });
  expect(await say('/mode review')).toMatchObject({
    mode: 'code-review',
    messages: [],
    reply: expect.stringMatching(/^Mode/),
  });
  const asked = await say('Is my cat asleep?');
  expect(asked.recalled).toEqual([{ id: expect.any(String), text: "User's cat is Milo" }]);
  expect(ollama.chats()).toContainEqual(expect.objectContaining({ messages: asked.messages }));
  child.stdin.end();
  expect(await once(child, 'close')).toEqual([0, null]);

  ollama.reply = () => 'This must not be asked for.';
  const [later, history] = (await run('chat --json --no-reply', ...asLines('Why?', '/identity history'))).objects;
  expect(later).toMatchObject({ reply: '', mode: 'general' });
  expect(later.messages[0].content).toContain(BRIEF);
  expect(history.reply).toContain('Version 1');
  expect((await run('chat --json --no-reply --no-identity', ...asLines('Why?'))).stdout).not.toContain(BRIEF);
});

test('chat in plain text shows the reply without control characters, the model and the receipts', async () => {
  const { run, ollama } = await terminal();
  ollama.reply = () => 'Fine.\x1b[2J';
  const { stdout } = await run('chat --model small', INTRODUCTION);
  expect(stdout).toMatch(/^Fine\.\[2J\n\(small:latest\)\n/);
  expect(stdout).toContain('Wish noted everywhere: Brief\n');
});

test('a bad line gets an error in its place, and the next is read', async () => {
  const { run } = await terminal();
  const { objects, code, stderr } = await run(
    'chat --json',
    'hello',
    '{"text": 4}',
    '',
    ...asLines(' ', '/nope', 'Why?'),
  );
  expect(objects.map(({ error }) => error)).toEqual([
    'Line 1 is not of the form {"text": "…"}.',
    'Line 2 is not of the form {"text": "…"}.',
    'The message is empty.',
    'There is no command /nope. /help lists them.',
    undefined,
  ]);
  expect(objects[0]).toMatchObject({ reply: '', mode: 'general', messages: [], recalled: [], learned: { facts: [] } });
  expect([code, stderr]).toEqual([1, expect.stringContaining('Line 1')]);
});

test('with Ollama down, chat reports the work as pending, and the next run does it', async () => {
  const { run, ollama } = await terminal();
  await ollama.stop();
  expect(await run('chat --json --no-reply', ...asLines(INTRODUCTION))).toMatchObject({
    code: 0,
    objects: [{ pending: 1 }],
    stderr: expect.stringContaining('Learning is pending (1).'),
  });
  await ollama.start();
  expect((await run('chat --json --no-reply', ...asLines('Why?'))).stdout).toContain(BRIEF);
});

test('extract --json shows what each message would teach, and keeps none of it', async () => {
  const { run, ollama, home } = await terminal();
  const { objects, code } = await run('extract --json', ...asLines(INTRODUCTION, '```\nmake\n```'));
  expect(objects).toMatchObject([
    {
      mode: 'general',
      facts: [{ text: "User's cat is Milo", quote: 'My cat is Milo' }],
      observations: [{ text: 'Brief', trait: 'length', value: 'brief', source: 'stated' }],
      suggestions: [],
      modelCalls: ollama.questions().length,
    },
    { facts: [], observations: [], suggestions: [], modelCalls: 0 },
  ]);
  expect([code, filesWith(home, 'Milo'), filesWith(home, 'brief')]).toEqual([0, [], []]);
});

test('standard input may be UTF-16, as PowerShell saves it', async () => {
  const { run, start } = await terminal();
  const child = start('chat --no-reply --storage one');
  child.stdin.end(Buffer.from('\uFEFF/remember Zoë owns billing\r\n', 'utf16le'));
  await once(child, 'close');
  expect((await run('recall billing --storage one')).stdout).toContain('Zoë owns billing');
});

test('import takes several files at once', async () => {
  const { run, home } = await terminal();
  writeFileSync(join(home, 'facts.txt'), 'The cat is Milo');
  writeFileSync(join(home, '.cursorrules'), 'Use tabs.');
  expect((await run('import facts.txt .cursorrules --storage one')).stdout).toMatch(/1 fact\.\nImported 1 rule/);
});

test('import, recall and export keep facts as written, from one store to another', async () => {
  const { run, home } = await terminal();
  writeFileSync(join(home, 'facts.txt'), 'The cat is Milo\r\n\r\nThe boat is a ketch\r\nThe boat is blue\r\n');
  expect((await run('import facts.txt --storage one')).stdout).toBe('Imported 3 facts.\n');
  const { stdout, objects } = await run('export --json --storage one');
  expect(objects).toMatchObject([{ format: 'sunwell-export', facts: { length: 3 } }]);
  writeFileSync(join(home, 'export.json'), stdout);
  expect((await run('import export.json --storage two')).code).toBe(0);
  expect((await run('recall --limit 1 --json --storage two', ...asLines('cat', 'ketch boat'), '[]')).objects).toEqual([
    { facts: [{ id: expect.any(String), text: 'The cat is Milo' }] },
    { facts: [{ id: expect.any(String), text: 'The boat is a ketch' }] },
    { facts: [], error: expect.stringContaining('Line 3') },
  ]);
  expect(readdirSync(home).sort()).toEqual(['export.json', 'facts.txt', 'one', 'two']);
});

test.each([
  ['chatt', /unknown command 'chatt'/],
  ['chat --colour', /unknown option '--colour'/],
  ['recall --limit 0', /whole number above 0/],
  ['chat --set identity.enabled=perhaps', /expected boolean/],
  ['chat --set colour=red', /Give NAME=VALUE, with one of: host/],
  ['chat --workspace nowhere', /^The workspace nowhere does not exist\.\n$/],
  ['export --host http://[', /is not an address for Ollama/],
  ['import absent.txt', /^absent\.txt: there is no such file\.\n$/],
])('"sunwell %s" fails with its cause', async (words, cause) => {
  expect(await (await terminal()).run(words)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});

test('chat reviews the changes in --workspace, and gives the findings', async () => {
  const { home, run, ollama } = await terminal();
  repository(join(home, 'shop')).write({ 'cart.js': 'let sum;\n' });
  ollama.reply = () => 'Line 1: it starts undefined.';
  const { objects } = await run('chat --json --workspace shop', ...asLines('/review'));
  expect(objects).toMatchObject([{ mode: 'code-review', findings: [{ label: 'cart.js:1', line: 1 }] }]);
  const { stdout, stderr } = await run('chat --workspace shop', '/review', '/why');
  expect(stdout).toMatch(/`cart.js:1` it starts undefined.*Tool results: \d+ tokens.*1:\+ let sum;/s);
  expect(stderr).toContain('(Reviewing cart.js (1 of 1))');
});
