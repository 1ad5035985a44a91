import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesWith, machine } from '../support/core';
import { CAT, FISH, tagger } from '../support/dana';

const PROJECT = '/projects/app';

test('what waited on a damaged file is learned once it is repaired', async () => {
  const { open, file } = await machine({ tagger });
  const window = open();
  await window.say('I use fish');
  const whole = readFileSync(file('facts.json'));
  writeFileSync(file('facts.json'), 'oops');
  expect((await window.say('my cat is Milo')).warnings).toMatchObject([{ kind: 'storage' }]);
  writeFileSync(file('facts.json'), whole);
  await window.settle();
  expect(await window.facts()).toEqual([FISH, CAT]);
});

test.each(['not a log\n', '{"version": 2}\n'])(
  'a log that holds %j is reported once, untouched, and holds up no other',
  async (content) => {
    const { open, file } = await machine({ tagger });
    const window = open();
    await window.say('hello');
    const path = file(`sessions/${window.session}.jsonl`, PROJECT);
    writeFileSync(path, content);
    expect(await window.say('hello again')).toMatchObject({ reply: 'Fine.', warnings: [{ fix: { path } }] });
    window.newChat();
    await window.say('I use fish');
    expect(await window.facts()).toEqual([FISH]);
    expect(await window.sessions()).toMatchObject([{ title: 'I use fish' }]);
    expect(readFileSync(path, 'utf8')).toBe(content);
  },
);

test('a chat goes on after a line that a crash tore', async () => {
  const { open, file } = await machine({ tagger });
  const window = open();
  await window.say('I use fish');
  appendFileSync(file(`sessions/${window.session}.jsonl`, PROJECT), '{"type":"turn","id":"to');
  expect((await window.say('my cat is Milo')).warnings).toEqual([]);
  expect(await open().transcript(window.session)).toMatchObject([{ text: 'I use fish' }, { text: 'my cat is Milo' }]);
});

test('damaged vectors cost no memory, and are made again', async () => {
  const { open, file } = await machine({ tagger });
  const window = open();
  await window.say('my cat is Milo');
  const whole = readFileSync(file('vectors.jsonl'), 'utf8');
  writeFileSync(file('vectors.jsonl'), 'oops');
  expect(await window.say('what is my cat called?')).toMatchObject({
    warnings: [],
    evidence: { recalled: [{ text: CAT }] },
  });
  expect(readFileSync(file('vectors.jsonl'), 'utf8')).toBe(whole);
});

test.each(['users.json', 'workspaces.json'])(
  'while %s is damaged, the chat goes on without memory, keeps nothing, and takes no command',
  async (name) => {
    const { open, storage, ollama } = await machine({ tagger });
    const window = open();
    await window.say('/user Dana');
    await window.say('I use fish');
    const path = join(storage, name);
    const whole = readFileSync(path);
    writeFileSync(path, 'oops');

    const first = await window.say('my cat is Milo. Which shell do I use?');
    expect(first).toMatchObject({ reply: 'Fine.', warnings: [{ fix: { kind: 'open-file', path } }] });
    expect(first.prompt).not.toContain('fish');
    expect((await window.say('And my cat?')).prompt).toContain('Milo');
    const replies = ollama.chats().length;
    for (const command of ['/remember I live in Oslo', 'forget that I use fish'])
      expect((await window.say(command)).problem.fix).toMatchObject({ path });
    expect(ollama.chats()).toHaveLength(replies);
    expect([filesWith(storage, 'Milo'), existsSync(join(storage, 'nobody'))]).toEqual([[], false]);

    writeFileSync(path, whole);
    expect((await window.say('Which shell do I use?')).prompt).toContain(FISH);
  },
);
