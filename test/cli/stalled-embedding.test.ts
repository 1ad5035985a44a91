import { expect, test } from 'vitest';
import { asLines, terminal } from './terminal';

// Without a limit on the wait, each step would hang for five minutes.
test('with embeddings that never come, /remember, /forget and recall finish, and the program ends', async () => {
  const { run, ollama } = await terminal();
  ollama.faults['/api/embed'] = () => {};
  const lines = asLines('/remember my cat is Milo', '/remember my tutor is Bjorn', '/forget Bjorn');
  const chat = await run('chat --json', ...lines);
  expect([chat.code, chat.objects.at(-1).reply]).toEqual([0, expect.stringContaining('Forgot 1 fact')]);
  const recalled = await run('recall --json', ...asLines('cat', 'tutor'));
  expect(recalled).toMatchObject({ code: 0, objects: [{ facts: [{ text: "User's cat is Milo" }] }, { facts: [] }] });
}, 60_000);
