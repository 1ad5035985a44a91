import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { z } from 'zod';
import { withBlock } from '../../src/transfer/marked-block';
import { search } from '../../src/project/search';
import { Journal } from '../../src/storage/journal';
import { machine, temporaryFolder } from '../support/core';
import { exported, report, saved } from './support';

const waiting = async (window) => (await exported(window)).waiting.map(({ text }) => text);
const at = (minute) => new Date(Date.UTC(2024, 0, 1, 0, minute)).toISOString();
const chat = (text, minute = 0) => ({ chat_messages: [{ uuid: text, sender: 'human', text, created_at: at(minute) }] });
const PARTS = {
  'export/conversations-001.json': JSON.stringify([chat('I use fish', 1)]),
  'export/conversations-000.json': JSON.stringify([chat('I live in Oslo')]),
  'export/shared_conversations.json': '[{"id": 1}]',
  'export/user.json': '{}',
  '__MACOSX/export/._conversations-000.json': '\0\u0005',
};

function zipOf(files) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

function folderOf(files) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

test.each([
  ['its zip', async () => saved('Export.ZIP', await zipOf(PARTS))],
  ['its folder', () => join(folderOf(PARTS), 'export')],
  ['the folder above', () => folderOf(PARTS)],
])('an export in parts is imported from %s', async (_, make) => {
  const window = (await machine()).open();
  expect(await report(window, await make())).toEqual([
    'Imported 2 messages of 2 chats from Claude, to be learned from.',
  ]);
  expect(await waiting(window)).toEqual(['I live in Oslo', 'I use fish']);
});

test('one part is imported alone, and leads to the others', async () => {
  const window = (await machine()).open();
  const path = join(folderOf(PARTS), 'export/conversations-001.json');
  expect((await window.previewImport(path)).partOf).toBe(dirname(path));
  expect((await report(window, path)).at(-1)).toContain('1 more part');
  expect(await waiting(window)).toEqual(['I use fish']);
});

test('a zip is refused by its stated size, unread, and cannot outgrow that; one without chats says so', async () => {
  const window = (await machine()).open();
  const stating = async (bytes) => {
    const zip = await zipOf({ 'conversations.json': JSON.stringify([chat('I use fish')]) });
    zip.writeUInt32LE(bytes, zip.indexOf('PK\u0001\u0002') + 24);
    return saved('export.zip', zip);
  };
  await expect(window.importFile(await stating(201 * 2 ** 20))).rejects.toThrow('limit of 200 MB');
  await expect(window.importFile(await stating(10))).rejects.toThrow('too many bytes');
  await expect(window.importFile(saved('a.zip', await zipOf({ 'a.png': 'x' })))).rejects.toThrow('no conversations');
  expect(await waiting(window)).toEqual([]);
});

test('a broken chat, entry or part costs only itself', async () => {
  const window = (await machine()).open();
  const chats = [null, { chat_messages: 7 }, chat('I use fish'), { chat_messages: [{ sender: 3 }] }];
  const folder = folderOf({ 'conversations-000.json': JSON.stringify(chats), 'conversations-001.json': '[{"cha' });
  expect(await report(window, folder)).toEqual([
    'Imported 1 message of 1 chat from Claude, to be learned from.',
    expect.stringMatching(/^Left out .*conversations-001.json: .*ends too early/),
    'Entry 1 of conversations-000.json is not a chat, and is left out.',
    expect.stringMatching(/^Chat 2 of .*chat_messages: /),
    expect.stringMatching(/^Chat 4 of .*sender: /),
  ]);
});

const ROOT = '00000000-0000-4000-8000-000000000000';
const EDITED = [
  ['a', ROOT],
  ['A', 'a'],
  ['typo', 'A'],
  ['T', 'typo'],
  ['after typo', 'T'],
  ['fixed', 'A'],
  ['F', 'fixed'],
];
test.each([
  ['the newest branch', EDITED, undefined, ['a', 'fixed']],
  ['the branch that the file names', EDITED, 'after typo', ['a', 'typo', 'after typo']],
  ['the branch that was gone back to', [...EDITED, ['again', 'T']], undefined, ['a', 'typo', 'again']],
  [
    'an edited first message',
    [
      ['typo', ROOT],
      ['T', 'typo'],
      ['fixed', ROOT],
    ],
    undefined,
    ['fixed'],
  ],
  [
    'all, if no message has a parent',
    [
      ['a', null],
      ['b', null],
    ],
    undefined,
    ['a', 'b'],
  ],
  [
    'all, past a broken link',
    [
      ['a', ROOT],
      ['b', 'lost'],
    ],
    undefined,
    ['a', 'b'],
  ],
])('of a Claude chat counts %s', async (_, links, leaf, expected) => {
  const window = (await machine()).open();
  const idOf = (text) => (/^[A-Z]$/.test(text) ? `reply-${text}` : text);
  const chat_messages = links.map(([text, parent], minute) => ({
    uuid: idOf(text),
    parent_message_uuid: idOf(parent),
    sender: /^[A-Z]$/.test(text) ? 'assistant' : 'human',
    text,
    created_at: at(minute),
  }));
  await window.importFile(saved('c.json', JSON.stringify([{ chat_messages, current_leaf_message_uuid: leaf }])));
  expect(await waiting(window)).toEqual(expected);
});

const WORDS = 'Zoë likes 茶 🍵.';
const FILES = {
  'a.txt': WORDS,
  'a.md': `- ${WORDS}\r\n`,
  'a.yaml': `identity:\r\n  prompt: ${WORDS}\r\n`,
  'a.json': JSON.stringify([chat(WORDS)]),
};
const little = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const WIDE = [
  ['UTF-16LE', little],
  ['UTF-16BE', (text) => little(text).swap16()],
];

test.each(WIDE)('each kind of import reads in %s', async (_, encode) => {
  for (const [name, text] of Object.entries(FILES)) {
    const window = (await machine()).open();
    await window.importFile(saved(name, encode(text)));
    expect(await window.exportAll()).toContain(WORDS);
  }
});

test.each(Object.keys(FILES))('%s in another encoding is refused with the name of the right one', async (name) => {
  const window = (await machine()).open();
  const text = FILES[name].replace(' 茶 🍵', ' tea');
  for (const encoding of ['latin1', 'utf16le'])
    await expect(window.importFile(saved(name, Buffer.from(text, encoding)))).rejects.toThrow('UTF-8');
});

test.each(WIDE)('SOUL.md and the identity reach the prompt from %s', async (_, encode) => {
  const window = (await machine()).open();
  writeFileSync(await window.editableFile('soul'), encode(`You are Sunwell. ${WORDS}\r\n`));
  writeFileSync(await window.editableFile('identity'), encode('version: 1\r\nidentity:\r\n  prompt: Be naïve.\r\n'));
  const { prompt } = await window.say('hello');
  expect(prompt).toContain(WORDS);
  expect(prompt).toContain('Be naïve.');
});

test.each(WIDE)('a journal in %s is read, and added to', async (_, encode) => {
  const path = saved('a.jsonl', encode(`{"version":1}\r\n${JSON.stringify({ text: WORDS })}\r\n`));
  const open = () => new Journal(path, z.object({ text: z.string() }));
  await open().append({ text: 'more' });
  expect(await open().read()).toEqual([{ text: WORDS }, { text: 'more' }]);
  writeFileSync(path, Buffer.from('{"version":1}\n{"text":"Zoë"}\n', 'latin1'));
  await expect(open().read()).rejects.toThrow('not UTF-8');
  expect(readFileSync(path, 'latin1')).toContain('Zoë');
});

test.each(WIDE)('an AGENTS.md in %s gets its block in that encoding', (_, encode) => {
  expect(withBlock('AGENTS.md', encode('Zoë\r\n'), WORDS)).toEqual(
    encode(`Zoë\r\n\r\n<!-- sunwell:begin -->\r\n\r\n${WORDS}\r\n\r\n<!-- sunwell:end -->\r\n`),
  );
});

test.each(WIDE)('the search tool finds text in %s, unless git ignores it', async (_, encode) => {
  const root = folderOf({ 'a.ps1': encode(`one\r\n${WORDS}`), 'b.log': encode(WORDS), '.gitignore': '*.log' });
  const find = (path) =>
    search(
      { folders: () => [root], isTrusted: () => true },
      'zoë',
      [{ root, path, name: path }],
      new AbortController().signal,
    );
  expect(await find('')).toBe(`a.ps1:2: ${WORDS}`);
  expect(await find('a.ps1')).toBe(`a.ps1:2: ${WORDS}`);
  expect(await find('b.log')).toBe('Nothing matches.');
});
