import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import which from 'which';
import { machine } from '../support/core';
import { FISH, tagger } from '../support/dana';

vi.mock('which');

const line = (data) => `${JSON.stringify(data)}\n`;
const piece = line({ message: { content: 'Half' }, done: false });
const { signal } = new AbortController();

test.each([
  [null, 'ollama-missing', 'install-ollama'],
  ['/usr/bin/ollama', 'ollama-stopped', 'start-ollama'],
])('with no server and the program at %j, the problem is %s', async (program, kind, fix) => {
  vi.mocked(which).mockResolvedValue(program);
  const { open, ollama } = await machine();
  await ollama.stop();
  const window = open();
  expect((await window.say('hello')).problem).toMatchObject({ kind, fix: { kind: fix } });
  expect(await window.chatModels()).toMatchObject([{ name: 'qwen3:1.7b', isDefault: true }]);
});

test('a missing model is downloaded with progress, and the waiting question is answered and learned once', async () => {
  const { open, ollama } = await machine({ tagger });
  ollama.models = [];
  const window = open();
  const { problem, turn } = await window.say('I use fish');
  expect(problem).toMatchObject({ kind: 'model-missing', fix: { label: 'Download qwen3:1.7b (1.4 GB)' } });

  const finish = ollama.pull;
  ollama.pull = (body, response) => {
    const layers = [
      { digest: 'a', total: 90 },
      { digest: 'a', total: 90, completed: 90 },
      { digest: 'b', total: 10, completed: 10 },
    ];
    response.write([{ status: 'pulling manifest' }, ...layers].map(line).join(''));
    finish(body, response);
  };
  const progress = [];
  await window.fix(problem.fix, ({ completed, total }) => progress.push(`${completed}/${total}`), signal);
  expect(progress).toEqual(['0/0', '0/90', '90/90', '100/100', '100/100']);
  expect(await window.say('I use fish', { retryOf: turn })).toMatchObject({ problem: undefined, reply: 'Fine.' });
  expect(JSON.parse(await window.exportAll()).facts).toMatchObject([{ text: FISH, mentions: [{ turn }] }]);
});

test('a download can be cancelled, and one that fails says why', async () => {
  const { open, ollama } = await machine();
  const window = open();
  const fix = { kind: 'download', label: 'Download', models: ['big'] };
  let closed;
  ollama.pull = (_, response) => {
    closed = once(response, 'close');
    response.write(line({ digest: 'a', total: 9 }));
  };
  const cancel = new AbortController();
  await expect(window.fix(fix, () => cancel.abort(), cancel.signal)).rejects.toMatchObject({ name: 'AbortError' });
  await closed;

  ollama.pull = (_, response) => response.end(line({ error: 'no space left on device' }));
  await expect(window.fix(fix, () => {}, signal)).rejects.toMatchObject({
    problem: { message: 'Ollama could not download big: no space left on device', fix: { models: ['big'] } },
  });
});

test.each([
  ['an error line', (response) => response.end(piece + line({ error: 'runner crashed' })), 'runner crashed'],
  ['no last line', (response) => response.end(piece), 'Did not receive done'],
  ['a cut connection', (response) => response.write(piece, () => response.destroy()), 'chat:latest failed'],
  ['no text', (response) => response.end(line({ message: { content: '' }, done: true })), 'answered with nothing'],
])('a stream with %s is an error with a retry, and leaves no half reply in the history', async (_, raw, cause) => {
  const { open, ollama } = await machine({ tagger });
  const window = open();
  ollama.reply = () => ({ raw });
  const { problem, events } = await window.say('I use fish');
  expect(problem).toMatchObject({
    kind: 'model-failed',
    message: expect.stringContaining(cause),
    fix: { kind: 'retry' },
  });
  expect(events.filter(({ type }) => ['done', 'error'].includes(type))).toHaveLength(1);
  expect(await window.transcript(window.session)).toMatchObject([{ text: 'I use fish', reply: undefined }]);
  expect(await window.facts()).toEqual([FISH]);
});

test('cancelling closes the request and keeps what was written', async () => {
  const { open, ollama } = await machine();
  const window = open();
  let closed;
  ollama.reply = () => ({ raw: (response) => ((closed = once(response, 'close')), response.write(piece)) });
  const cancel = new AbortController();
  let last;
  for await (last of window.runTurn(window.session, { text: 'hello' }, cancel.signal))
    if (last.type === 'text') cancel.abort();
  await closed;
  expect(last).toEqual({ type: 'done', cancelled: true });
  expect(await window.transcript(window.session)).toMatchObject([{ reply: 'Half' }]);
});

test('a retry with other words is a new message', async () => {
  const window = (await machine({ tagger })).open();
  const { turn } = await window.say('hello');
  await window.say('I use fish', { retryOf: turn });
  expect(await window.facts()).toEqual([FISH]);
});

test.each([
  [' \n', 'The message is empty.'],
  ['é'.repeat(131_073), 'at most 256 KB'],
  ['word '.repeat(7000), 'the model has room for 6144'],
])('a message that cannot be answered is refused with the reason (%#)', async (message, reason) => {
  const { open, ollama } = await machine();
  expect((await open().say(message)).problem).toMatchObject({
    kind: 'input',
    message: expect.stringContaining(reason),
  });
  expect(ollama.chats()).toEqual([]);
});

test('every request to one model asks for the same window, within what it was trained for', async () => {
  const { open, ollama } = await machine({ tagger });
  ollama.models = [{ name: 'only:latest', parameters: 2e9, window: 4096 }];
  const window = open();
  await window.preload();
  await window.say('I use fish');
  const windows = ollama.requests.filter(({ path }) => path === '/api/chat').map(({ body }) => body.options.num_ctx);
  expect(ollama.chats().length * ollama.questions().length * ollama.readAheads().length).toBeGreaterThan(0);
  expect(new Set(windows)).toEqual(new Set([4096]));
});
