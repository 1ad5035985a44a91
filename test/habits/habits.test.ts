import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { totalOf } from '../../src/protocol/habits';
import { filesWith, machine, temporaryFolder } from '../support/core';
import { withHabits, WORDINGS } from './support';

const THREE = WORDINGS.slice(0, 3);

test('what is said in three chats, in any words, is proposed with its quotes; in two it is not', async () => {
  const { tellEach, look } = await withHabits();
  tellEach([...WORDINGS.slice(0, 2), 'never edit the generated client']);
  expect((await look()).habits).toEqual([]);
  tellEach([WORDINGS[2]]);
  const { habits } = await look();
  expect(habits).toMatchObject([{ text: WORDINGS[0], chats: 3 }]);
  expect(habits[0].quotes.map(({ text }) => text).sort()).toEqual(THREE.toSorted());
  expect(totalOf(habits[0].before)).toEqual({ said: 3, chats: 4 });
});

test('a request is no habit, however often it is made', async () => {
  const { tellEach, look } = await withHabits();
  tellEach([...Array(6).fill('commit the changes and push them'), ...THREE]);
  expect((await look()).habits.map(({ text }) => text)).toEqual([WORDINGS[0]]);
});

test('a chat counts once, and so does a message that is pasted into several', async () => {
  const { tell, tellEach, look } = await withHabits();
  tell(...WORDINGS);
  const pasted = `${WORDINGS[0]}. The billing service has four queues, two workers and one database, which the night job locks for an hour.`;
  for (let copy = 0; copy < 4; copy++) tell(pasted);
  expect((await look()).habits).toEqual([]);
  tellEach([WORDINGS[1]]);
  expect((await look()).habits).toMatchObject([{ chats: 3 }]);
});

test('the opposite order is no quote for a habit', async () => {
  const { tellEach, look } = await withHabits();
  tellEach([...THREE, 'never run the migration linter before merging']);
  const [habit] = (await look()).habits;
  expect(habit.quotes.map(({ text }) => text).sort()).toEqual(THREE.toSorted());
});

test("another project's chats do not count", async () => {
  const { chat, tellEach, look, open } = await withHabits();
  tellEach(THREE);
  chat({ folder: '/projects/other' }).user(WORDINGS[3]);
  expect((await look()).habits).toMatchObject([{ chats: 3 }]);
  expect((await look(open('/projects/other'))).habits).toEqual([]);
});

test('an accepted habit is a rule in the next prompt, and is flagged once it has to be said again', async () => {
  const { tellEach, look, answer, window } = await withHabits();
  tellEach(THREE);
  const [habit] = (await look()).habits;
  await answer('accept', habit);
  expect(await window.facts()).toEqual([WORDINGS[0]]);
  await expect(answer('accept', habit)).rejects.toThrow('That is a rule already');
  expect(await look()).toMatchObject({ habits: [], rules: [{ text: WORDINGS[0], isStillRepeated: false }] });

  tellEach([WORDINGS[3], 'Looks good', WORDINGS[4]]);
  const [rule] = (await look()).rules;
  expect([totalOf(rule.before), totalOf(rule.after), rule.isStillRepeated]).toEqual([
    { said: 3, chats: 3 },
    { said: 2, chats: 3 },
    true,
  ]);
  expect((await window.say('What is a monad?')).system).toContain(WORDINGS[0]);
});

test('a habit can be accepted in other words, and by the start of its id', async () => {
  const { tellEach, look, answer, window } = await withHabits();
  tellEach(THREE);
  await answer('accept', { id: (await look()).habits[0].id.slice(0, 4) }, 'Run `make lint-sql` first');
  expect(await window.facts()).toEqual(['Run `make lint-sql` first']);
  expect(await look()).toMatchObject({ habits: [], rules: [{ text: 'Run `make lint-sql` first', chats: 3 }] });
});

test('a dismissed habit stays away as it grows and on a new machine, until it is restored', async () => {
  const { tellEach, look, answer, window, open } = await withHabits();
  tellEach(THREE);
  const [habit] = (await look()).habits;
  await answer('dismiss', habit);
  tellEach(WORDINGS.slice(3));
  expect(await look(open())).toMatchObject({ habits: [], dismissed: [{ id: habit.id, chats: 5 }] });

  const path = join(temporaryFolder(), 'export.json');
  writeFileSync(path, await window.exportAll());
  const laptop = (await withHabits()).window;
  await laptop.importFile(path);
  expect(await look(laptop)).toMatchObject({ habits: [], dismissed: [{ chats: 5 }] });

  await answer('restore', habit);
  expect((await look()).habits).toMatchObject([{ id: habit.id }]);
});

test('what is forgotten is no habit, and its words are in no file', async () => {
  const { tellEach, look, window, storage } = await withHabits();
  tellEach(THREE);
  expect((await look()).habits).toHaveLength(1);
  await window.say('/forget --all migration linter');
  expect((await look()).habits).toEqual([]);
  expect(filesWith(storage, 'migration linter')).toEqual([]);
});

test('a message is read once, also by the next window, and damaged notes are made again', async () => {
  const { tellEach, look, open, read, storage } = await withHabits();
  tellEach(THREE);
  await look();
  read.length = 0;
  tellEach([WORDINGS[3]]);
  expect((await look(open())).habits).toMatchObject([{ chats: 4 }]);
  expect(read).toEqual([expect.stringContaining(WORDINGS[3]), WORDINGS[3]]);

  const notes = filesWith(storage, '"isWhole"');
  expect(notes).not.toEqual([]);
  for (const path of notes) writeFileSync(path, '{');
  expect((await look(open())).habits).toMatchObject([{ chats: 4 }]);
});

test('nothing is read for habits while learning is paused', async () => {
  const { tellEach, look, window, read } = await withHabits();
  tellEach(THREE);
  await window.sync();
  await window.say('/identity pause');
  expect(await look()).toMatchObject({ habits: [], problem: { message: expect.stringContaining('paused') } });
  expect(read).toEqual([]);
  await window.say('/identity resume');
  expect((await look()).habits).toHaveLength(1);
});

test('without Ollama the view says why, and what was found before stays', async () => {
  const { tellEach, look, ollama, open } = await withHabits();
  tellEach(THREE);
  await look();
  await ollama.stop();
  tellEach([WORDINGS[3]]);
  expect(await look(open())).toMatchObject({
    habits: [{ chats: 3 }],
    problem: { message: expect.stringContaining('Ollama') },
  });
  await ollama.start();
  expect(await look(open())).toMatchObject({ habits: [{ chats: 4 }], problem: undefined });
});

test('/habits lists them, with choices that work', async () => {
  const { tellEach, window } = await withHabits();
  tellEach(THREE);
  await window.sync();
  const { result } = await window.say('/habits');
  expect(JSON.stringify(result.lines)).toContain('You have told your agents this in 3 chats');
  await window.say(result.choices[0].command);
  expect(await window.facts()).toEqual([WORDINGS[0]]);
  expect((await window.say('/habits accept 12345678')).problem.message).toContain('no habit with that id');
});

test('a look at the habits of a new user asks no model', async () => {
  const { open, ollama } = await machine();
  const window = open();
  await window.readHabits();
  expect(await window.habits()).toMatchObject({ habits: [], rules: [], progress: undefined, problem: undefined });
  expect(ollama.requests.filter(({ path }) => path === '/api/embed')).toEqual([]);
});
