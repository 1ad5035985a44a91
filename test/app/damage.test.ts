import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/core';
import { CAT, FISH, tagger } from '../support/dana';

const PROJECT = '/projects/app';

describe.each([
  ['damaged', '{"version": 1, "items": [{"id'],
  ['empty', ''],
  ['newer', '{"version": 2, "shape": "unknown"}\n'],
])('a file that is %s', (_, content) => {
  test.each([
    ['facts.json'],
    ['facts.json', PROJECT],
    ['observations.json'],
    ['history.json'],
    ['sunwell-identity.yaml'],
    ['privacy.json'],
    ['forgetting.json'],
    ['checkpoint.json', PROJECT],
  ])('is reported and left untouched while the chat goes on: %s', async (name, folder = undefined) => {
    const { open, file } = await machine({ tagger });
    const window = open();
    await window.say('I use fish');
    const path = file(name, folder);
    writeFileSync(path, content);
    expect((await window.say('my cat is Milo, we use Postgres, keep it short')).reply).toBe('Fine.');
    expect((await window.sidebar()).health.problems).toContainEqual(
      expect.objectContaining({ kind: 'storage', fix: expect.objectContaining({ path }) }),
    );
    expect(readFileSync(path, 'utf8')).toBe(content);
    expect(window.log.join('\n')).not.toContain('Milo');
  });
});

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

test('without the register of workspaces, the error names the file, and removing it is enough', async () => {
  const { open, storage } = await machine();
  const path = join(storage, 'workspaces.json');
  writeFileSync(path, 'oops');
  const window = open();
  expect((await window.say('hello')).problem.fix).toMatchObject({ kind: 'open-file', path });
  rmSync(path);
  expect((await window.say('hello')).reply).toBe('Fine.');
});
