import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTagger } from '../../src/models/tagger/worker-tagger';
import { scriptedTagger } from '../support/core';
import { commandLine } from './in-process';

vi.mock('../../src/models/tagger/worker-tagger');

const filesIn = (home) => readdirSync(home, { recursive: true }).map((name) => join(home, name));
const stateOf = (home) => filesIn(home).map((path) => [path, statSync(path).mtimeMs, statSync(path).size]);

async function setUp({ isUsed = true } = {}) {
  vi.mocked(createTagger).mockReturnValue(scriptedTagger());
  const terminal = await commandLine();
  if (isUsed) await terminal.run('remember', 'Never push to main', 'I like my tea green');
  /** Gives what is not well, once it has seen that the doctor changed nothing and has a remedy for each. */
  async function flaws(options = '') {
    const before = stateOf(terminal.home);
    const { stdout, code } = await terminal.run(`--json doctor ${options}`.trim());
    expect(stateOf(terminal.home)).toEqual(before);
    const found = JSON.parse(stdout).checks.filter(({ status }) => status !== 'ok');
    expect(found.filter(({ mend }) => !mend)).toEqual([]);
    expect(code).toBe(found.some(({ status }) => status === 'failed') ? 1 : 0);
    return found;
  }
  const live = (name) => filesIn(terminal.home).filter((path) => path.endsWith(name) && !path.includes('copies'));
  return { ...terminal, flaws, live };
}

test.each([false, true])('a sound installation has no flaw (used: %s)', async (isUsed) => {
  const { flaws, json, run } = await setUp({ isUsed });
  expect(await flaws('--allow elsewhere')).toEqual([]);
  const names = new Set((await json('doctor')).checks.map(({ name }) => name));
  expect([...names]).toEqual(['store', 'safety copy', 'ollama', 'models', 'encoder', 'connections']);
  expect((await run('doctor')).stdout).toMatch(/All is well\.\n$/);
});

test('each damaged file is named, without its text, and the remedy works', async () => {
  const { flaws, live, texts } = await setUp();
  const files = live('facts.json');
  writeFileSync(files[0], '{"version": 1, "items": Never push');
  writeFileSync(files[1], '{"version": 1, "items": 3}');
  const found = (await flaws()).filter(({ name }) => name === 'store');
  expect(found.map(({ message }) => message.split(': it ')[0]).sort()).toEqual(files.sort());
  expect(JSON.stringify(found)).not.toContain('Never push');
  for (const { message, mend } of found)
    copyFileSync(/look at (.*), and copy/.exec(mend)[1], message.split(': it ')[0]);
  expect(await texts()).toHaveLength(2);
  expect(await flaws()).toEqual([]);
});

test.each(['workspaces.json', 'users.json', 'editor-settings.json'])('it goes on past a damaged %s', async (name) => {
  const { flaws, live, json } = await setUp();
  writeFileSync(join(dirname(live('workspaces.json')[0]), name), '{');
  expect((await flaws())[0]).toMatchObject({ name: 'store', status: 'failed', message: expect.stringContaining(name) });
  expect((await json('doctor')).checks).toContainEqual(expect.objectContaining({ name: 'ollama', status: 'ok' }));
});

test("a chat's damaged log and a pause are found", async () => {
  const { flaws, live, piped } = await setUp();
  await piped('hello there\n/identity pause\n', 'chat --no-reply');
  const [log] = live('.jsonl').filter((path) => path.includes('sessions'));
  writeFileSync(log, `${readFileSync(log, 'utf8')}typo\n`);
  expect((await flaws()).filter(({ name }) => name === 'store')).toMatchObject([
    { status: 'failed', message: expect.stringContaining(log) },
    { status: 'warning', message: 'Learning is paused.' },
  ]);
});

test('a lost store is reported, and left for the next command to restore', async () => {
  const { flaws, live, texts } = await setUp();
  rmSync(dirname(live('workspaces.json')[0]), { recursive: true });
  expect(await flaws()).toMatchObject([{ name: 'safety copy', message: expect.stringContaining('is gone') }]);
  expect(await texts()).toHaveLength(2);
});

test('a missing model, a broken encoder and a stopped Ollama each have their remedy', async () => {
  const { flaws, ollama } = await setUp();
  expect(await flaws('--model absent --embedding-model absent')).toMatchObject([
    { name: 'models', status: 'failed', mend: expect.stringContaining('sunwell setup') },
    { name: 'models', status: 'warning' },
  ]);
  await ollama.stop();
  vi.mocked(createTagger).mockReturnValue({ ...scriptedTagger(), load: () => Promise.reject(new Error('No weights')) });
  const found = await flaws();
  expect(found.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'ollama failed',
    'models warning',
    'encoder failed',
  ]);
});

test('a connection is checked for its hooks and for the reading of its history', async () => {
  const { flaws, home, project, run, json } = await setUp();
  const connections = async () => (await json('doctor')).checks.filter(({ name }) => name === 'connections');
  const chats = join(home, '.claude', 'projects', 'shop');
  mkdirSync(chats, { recursive: true });
  expect(await connections()).toMatchObject([{ status: 'ok', message: expect.stringContaining('not connected') }]);

  const typed = {
    type: 'user',
    uuid: 'u1',
    timestamp: '2026-01-01T10:00:00Z',
    cwd: project,
    message: { content: 'Why?' },
  };
  writeFileSync(join(chats, 'one.jsonl'), `${JSON.stringify(typed)}\n{"type":"user", typo}\n`);
  await run('connect claude-code --yes');
  await run('sync --no-learn');
  writeFileSync(join(home, '.claude', 'settings.json'), '{}');
  expect(await flaws()).toMatchObject([
    { name: 'connections', status: 'failed', mend: 'Run "sunwell connect claude-code".' },
    { name: 'connections', status: 'warning', message: expect.stringContaining('one.jsonl') },
  ]);
});
