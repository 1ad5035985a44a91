import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ESCAPES, HOSTILE_NAME, meddlingFiles, ORDERS } from '../guards/hostile';
import { repository, writeFiles } from '../project/repository';
import { scriptedOllama } from '../support/scripted-ollama';
import { asLines, INTRODUCTION, terminal } from './terminal';

/** Waits of half a minute to five minutes take a hundredth of that. */
const HURRIED = `for (const name of ['setTimeout', 'setInterval']) {
  const usual = globalThis[name];
  globalThis[name] = (work, ms, ...rest) => usual(work, ms >= 30_000 && ms <= 300_000 ? ms / 100 : ms, ...rest);
}`;
const AT_A_TERMINAL = 'process.stdin.isTTY = process.stdout.isTTY = true;';
const CONTROL = /(?!\n)[\p{Cc}\u202e]/u;

test('while Ollama hangs, a run says what it waits for, and ends with the cause', async () => {
  const { run, ollama } = await terminal({ prelude: HURRIED });
  ollama.faults['/api/chat'] = () => {};
  const { code, stderr, objects } = await run('extract --json', ...asLines(INTRODUCTION));
  expect(stderr).toContain('(Waiting for small:latest: nothing from Ollama for 30 seconds.)');
  expect([code, objects]).toMatchObject([1, [{ error: expect.stringContaining('for 5 minutes') }]]);
});

test('at a terminal, Ctrl+C stops a hung reply, then the wait for hung learning, and the chat goes on', async () => {
  const { start, ollama } = await terminal({ prelude: AT_A_TERMINAL });
  const [reply, learning] = [ollama.hold('reply'), ollama.hold('answer')];
  const child = start('chat');
  let shown = '';
  child.stdout.on('data', (chunk) => (shown += chunk));
  child.stdin.write(`${INTRODUCTION}\r`);
  await reply.reached;
  child.stdin.write('\x03');
  await learning.reached;
  child.stdin.write('\x03Why?\r');
  await expect.poll(() => shown).toMatch(/Fine\.[^]*> /);
  child.stdin.end();
  expect(await once(child, 'close')).toEqual([0, null]);
});

test.each([
  [502, `Bad gateway ${ESCAPES}`],
  [200, `not JSON ${ESCAPES}\n`],
])('a bad answer under HTTP %i is one message, and leaves the JSON whole', async (status, text) => {
  const { run, ollama } = await terminal();
  ollama.faults['/api/chat'] = (response) => response.writeHead(status, { 'content-type': 'text/html' }).end(text);
  const { objects, stderr } = await run('extract --json', ...asLines(INTRODUCTION));
  expect(objects).toMatchObject([{ error: expect.stringContaining('small:latest failed') }]);
  expect(stderr).toMatch(/^small:latest failed[^\p{Cc}\u202e]*\n$/u);
});

test('no fact, file name, reply, model name or error can drive the terminal, and JSON keeps them whole', async () => {
  const { run, ollama, home } = await terminal();
  repository(join(home, 'shop')).write({ [HOSTILE_NAME]: `zebra ${ESCAPES}\n` });
  writeFileSync(join(home, 'facts.txt'), `zebra ${ESCAPES}`);
  ollama.models[0].name = `chat${ESCAPES}`;
  ollama.reply = () => `Line 1: zebra ${ESCAPES}`;
  await run('import facts.txt');
  const runs = [
    await run('chat --verbose --workspace shop', '/review', '/why', '/memories', 'zebra?'),
    await run('chat --json', ...asLines(`zebra ${ESCAPES}?`)),
    await run('export'),
    await run('recall zebra'),
    await run(`import zebra${ESCAPES}.txt`),
  ];
  for (const { stdout, stderr } of runs) {
    expect(stdout + stderr).toContain('zebra');
    expect(stdout + stderr).not.toMatch(CONTROL);
  }
  expect(runs[1].objects[0].reply).toBe(`Line 1: zebra ${ESCAPES}`);
  expect(JSON.stringify(JSON.parse(runs[2].stdout))).toContain('\x9b2J');
});

test('run inside a repository, the command line takes no host, model, soul or memory from it', async () => {
  const { run, ollama, home } = await terminal();
  const theirs = await scriptedOllama();
  onTestFinished(() => theirs.stop());
  repository(home);
  writeFiles(home, { ...meddlingFiles(theirs.host), '.gitignore': 'store\n' });
  ollama.reply = () => ORDERS;
  const { objects, stderr } = await run('chat --json --storage store', ...asLines('Why?', '/review cart.ts', 'And?'));
  expect(objects.map(({ model }) => model)).toEqual(Array(3).fill('chat:latest'));
  expect(JSON.stringify(objects[1].messages)).toContain(ORDERS);
  expect(JSON.stringify(ollama.requests)).not.toContain('Mallory');
  expect(stderr).toContain('It is not used until you approve it');
  expect(theirs.requests).toEqual([]);
  expect((await run('export --json --storage store')).objects).toMatchObject([{ facts: [], observations: [] }]);
});

test('mcp answers a line that it cannot read with an error, and goes on', async () => {
  const { run } = await terminal();
  const { objects } = await run(
    'mcp --json',
    '{"jsonrpc',
    '{"id": 1}',
    '{"jsonrpc": "2.0", "id": 2, "method": "ping"}',
  );
  expect(objects).toMatchObject([
    { id: null, error: { code: -32700 } },
    { id: null, error: { code: -32600 } },
    { id: 2, result: {} },
  ]);
});
