import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SessionLogs } from '../../src/archive/session-logs';
import { filesWith, machine } from '../support/core';
import { CAT, FISH, tagger } from '../support/dana';

test('/forget from another workspace reaches facts, quotes, logs, vectors and later prompts', async () => {
  const { open, ollama, storage, file } = await machine({ tagger });
  ollama.reply = () => 'Hello. MILO’s a fine name for feedMilo().';
  const one = open('/one');
  const { receipts } = await one.say('lol my cat is Milo. I use fish.');
  const { id } = receipts.find(({ text }) => text === CAT);
  expect(readFileSync(file('vectors.jsonl'), 'utf8')).toContain(id);
  // What a crash in the middle of a write leaves.
  writeFileSync(file('facts.json.tmp-1234567890abcdef'), readFileSync(file('facts.json')));

  const { result } = await open('/two').say('/forget Milo');
  expect(result.lines.map(({ text }) => text)).toContain(CAT);
  expect(filesWith(storage, 'Milo')).toEqual([]);
  expect(readFileSync(file('vectors.jsonl'), 'utf8')).not.toContain(id);
  expect(await one.facts()).toEqual([FISH]);
  expect(await one.transcript(one.session)).toMatchObject([{ text: 'I use fish.', reply: 'Hello.' }]);
  expect((await one.say('what is my cat called?')).prompt).not.toMatch(/milo/i);
});

test('/forget while a digest is running', async () => {
  const { open, ollama, storage } = await machine({ tagger });
  const one = open('/one');
  const digest = ollama.hold('answer');
  await one.say('keep it short. no emoji. always sign off as Milo.', { settle: false });
  expect((await digest.reached).format.properties).toHaveProperty('guide');
  await open('/two').runCommand('/forget Milo');
  digest.release();
  await one.settle();
  expect(filesWith(storage, 'Milo')).toEqual([]);
  const { prompt } = await one.say('hello there');
  expect(prompt).not.toContain('Milo');
  expect(prompt).toMatch(/brief/);
});

test('/forget while the turn is being learned, which then teaches the rest', async () => {
  const { open, ollama, storage } = await machine({ tagger });
  const one = open('/one');
  const learning = ollama.hold('answer');
  await one.say('my cat is Milo. I use fish.', { settle: false });
  await learning.reached;
  await open('/two').say('/forget Milo');
  learning.release();
  await one.settle();
  expect(await one.facts()).toEqual([FISH]);
  expect(filesWith(storage, 'Milo')).toEqual([]);
});

test('learning that starts in the middle of a purge does not bring the text back', async () => {
  const { open, ollama, storage } = await machine({ tagger });
  const one = open('/one');
  const usual = ollama.answer;
  ollama.answer = () => 'not JSON';
  const firstAttempt = ollama.hold('answer');
  await one.say('my cat is Milo', { settle: false });
  await firstAttempt.reached;
  // An invalid answer makes the turn start over, after the tombstone is written and before its log is purged.
  const { rewrite } = SessionLogs.prototype;
  const slowed = vi.spyOn(SessionLogs.prototype, 'rewrite').mockImplementationOnce(async function (change) {
    ollama.answer = usual;
    const secondAttempt = ollama.hold('answer');
    firstAttempt.release();
    await secondAttempt.reached;
    secondAttempt.release();
    return rewrite.call(this, change);
  });
  onTestFinished(() => slowed.mockRestore());
  await open('/two').runCommand('/forget Milo');
  await one.settle();
  expect(filesWith(storage, 'Milo')).toEqual([]);
});

test('/forget while a reply is being written', async () => {
  const { open, ollama, storage } = await machine({ tagger });
  const one = open('/one');
  await one.say('my cat is Milo');
  ollama.reply = () => 'It is Milo.';
  const reply = ollama.hold('reply');
  const asking = one.say('what is my cat called?');
  await reply.reached;
  await open('/two').say('/forget Milo');
  reply.release();
  expect((await asking).reply).toBe('It is Milo.');
  expect(filesWith(storage, 'Milo')).toEqual([]);
});

test('a purge that was cut short leaves a tombstone without the text, and the next start finishes it', async () => {
  const { open, storage, file } = await machine({ tagger });
  const crashing = open();
  await crashing.say('my cat is Milo');
  const crash = vi.spyOn(SessionLogs.prototype, 'rewrite').mockRejectedValue(new Error('killed'));
  onTestFinished(() => crash.mockRestore());
  await crashing.say('/forget Milo');
  await crashing.dispose();
  crash.mockRestore();
  expect(filesWith(storage, 'Milo')).toEqual([file(`sessions/${crashing.session}.jsonl`, '/projects/app')]);

  await open('/elsewhere').settle();
  expect(filesWith(storage, 'Milo')).toEqual([]);
  expect(JSON.parse(readFileSync(file('forgetting.json'), 'utf8')).unfinished).toEqual([]);
});

test('a damaged file is named, holds up no other file or forgetting, and is purged once repaired', async () => {
  const { open, storage, file } = await machine({ tagger });
  const one = open('/one');
  await one.say('/remember the Milo service is in Go');
  const two = open('/two');
  await two.say('my cat is Milo. I use fish. keep it short.');
  await two.runCommand('/identity refresh');
  const damaged = file('facts.json', '/one');
  const whole = readFileSync(damaged, 'utf8');
  writeFileSync(damaged, whole.slice(0, -5));

  expect((await two.say('/forget Milo')).problem).toMatchObject({ kind: 'storage', fix: { path: damaged } });
  expect(filesWith(storage, 'Milo')).toEqual([damaged]);
  await two.say('/forget fish');
  expect(filesWith(storage, 'fish')).toEqual([]);
  // Each write would wake the views, which would purge and write again.
  const { ino } = statSync(file('history.json'));
  expect((await two.say('hello there')).reply).toBe('Fine.');
  expect(statSync(file('history.json')).ino).toBe(ino);

  writeFileSync(damaged, whole);
  await two.settle();
  expect(filesWith(storage, 'Milo')).toEqual([]);
});

test('Forget on a fact also clears the quotes of other items and the replies that repeated it', async () => {
  const { open, ollama, storage } = await machine({ tagger });
  const window = open();
  const { receipts } = await window.say('lol my cat is Milo');
  window.newChat();
  ollama.reply = () => 'You call him Milo. Anything else?';
  await window.say('what is my cat called?');
  await window.act({ type: 'forget', id: receipts.find(({ kind }) => kind === 'fact').id });
  expect(filesWith(storage, 'Milo')).toEqual([]);
  expect(await window.transcript(window.session)).toMatchObject([{ reply: 'Anything else?' }]);
});

test("Forget on a wish reaches the versions of another workspace's identity", async () => {
  const { open, storage, file } = await machine({ tagger });
  const one = open('/one');
  const { receipts } = await one.say('always sign off as Milo');
  await one.say('in this project, keep it short');
  await one.runCommand('/identity refresh');
  expect(filesWith(storage, 'Milo')).toContain(file('history.json', '/one'));
  await open('/two').act({ type: 'forget', id: receipts[0].id });
  expect(filesWith(storage, 'Milo')).toEqual([]);
});

test('forgetting a fact does not revive the one that it superseded', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('I work at Norvik');
  await window.say('I started at Halden Labs in May');
  await window.say('/forget Halden');
  expect(await window.facts()).toEqual([]);
});

test('more than ten memories are forgotten only after a confirmation', async () => {
  const window = (await machine({ tagger })).open();
  for (const part of 'cache queue parser router logger mailer proxy worker index search store'.split(' '))
    await window.runCommand(`/remember The ${part} belongs to Fjord`);
  const { result } = await window.say('/forget Fjord');
  expect(await window.facts()).toHaveLength(11);
  await window.say(result.choices[0].command);
  expect(await window.facts()).toEqual([]);
});

test.each(['forget that', "don't remember this", '/forget that'])(
  '%j erases the last message and what it taught',
  async (words) => {
    const { open, storage } = await machine({ tagger });
    const window = open();
    await window.say('I use fish');
    await window.say('my cat is Milo, keep it short');
    await window.say(words);
    expect(JSON.parse(await window.exportAll())).toMatchObject({ facts: [{ text: FISH }], observations: [] });
    expect(filesWith(storage, 'Milo')).toEqual([]);
    expect(await window.transcript(window.session)).toMatchObject([{ text: 'I use fish' }]);
  },
);

test('"forget that" stops a message that is still pending', async () => {
  const { open, ollama, storage } = await machine({ tagger });
  const window = open();
  await ollama.stop();
  await window.say('my cat is Milo');
  await window.say('forget that');
  await ollama.start();
  await window.settle();
  expect(filesWith(storage, 'Milo')).toEqual([]);
  expect((await window.sidebar()).health.pending).toBe(0);
});

test('"forget that" after /remember means what was just told', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('I use fish');
  await window.say('/remember my cat is Milo');
  await window.say('forget that');
  expect(await window.facts()).toEqual([FISH]);
});

test('plain words can name what to forget, and near misses go to the model', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('my cat is Milo. I live in Oslo.');
  await window.say('/remember the tests run in Docker');
  const before = await window.facts();
  for (const message of ['forget it', 'forget my tests', 'forget that, use a map', 'forget that I ski']) {
    expect((await window.say(message)).reply).toBe('Fine.');
  }
  expect(await window.facts()).toEqual(before);
  await window.say('forget that I live in Oslo');
  expect(await window.facts()).toEqual(['The tests run in Docker', CAT]);
});

test('a message that is off the record is answered, and neither it nor its reply is written', async () => {
  const { open, ollama, storage } = await machine({ tagger });
  ollama.reply = () => 'Milo it is.';
  const window = open();
  const { reply, prompt } = await window.say("don't remember this: my cat is Milo");
  expect([reply, prompt]).toEqual(['Milo it is.', expect.stringContaining('my cat is Milo')]);
  expect(filesWith(storage, 'Milo')).toEqual([]);
});
