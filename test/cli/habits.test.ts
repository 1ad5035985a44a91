import { expect, test } from 'vitest';
import { commandLine } from './in-process';

test('a new user has no habits, and is told how one comes about', async () => {
  const { run, json } = await commandLine();
  expect((await run('habits')).stdout).toContain('three chats');
  expect(await json('habits')).toEqual({ habits: [], rules: [] });
});

test.each([
  ['habits acept 1234', 'accept, dismiss or restore'],
  ['habits accept', "missing required argument 'id'"],
  ['habits dismiss 1234 5678', 'too many arguments'],
  ['habits dismiss 1234', 'no habit with that id'],
  ['remember --path /etc/hosts Never edit it', "starts at the project's root"],
])('"%s" fails with its cause', async (words, cause) => {
  const { stderr, code } = await (await commandLine()).run(words);
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
});
