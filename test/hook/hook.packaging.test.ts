import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { homeIn } from '../../scripts/setup/home.mjs';
import { simulatedChats } from '../../scripts/bench/footprint/simulated-chats';
import { SessionLogs } from '../../src/archive/session-logs';
import { withLock } from '../../src/storage/locks';
import { filesWith, temporaryFolder } from '../support/core';
import { contextIn, RULE, withAgents, write } from './support';

const [HOOK, CLI] = [resolve('dist/hook.js'), resolve('dist/cli.js')];

/** The built hook, with a deadline that no busy machine misses. Every run must end with 0. */
async function built() {
  const world = await withAgents();
  const { storage, ollama, project, window } = world;
  await window.say(`${RULE}. we use Postgres`);
  const home = homeIn(temporaryFolder());
  async function run(input, { command = [HOOK, '--agent', 'claude-code'], env = {} } = {}) {
    const args = [...command, '--storage', storage, '--host', ollama.host];
    const child = spawn(process.execPath, args, { env: { ...home, SUNWELL_HOOK_DEADLINE_MS: '60000', ...env } });
    if (input !== undefined) child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      textOf(child.stdout),
      textOf(child.stderr),
      once(child, 'close'),
    ]);
    expect([code, stderr]).toEqual([0, '']);
    return contextIn(stdout);
  }
  const event = (fields) => JSON.stringify({ session_id: randomUUID(), cwd: project, ...fields });
  const start = (options) => run(event({ hook_event_name: 'SessionStart', source: 'startup' }), options);
  const ask = (prompt, options) => run(event({ hook_event_name: 'UserPromptSubmit', prompt }), options);
  return { ...world, run, start, ask };
}

test('it answers while learning holds the lock, also as the command that a user writes by hand', async () => {
  const { start, ask, file, ollama } = await built();
  ollama.requests.length = 0;
  await withLock(file('commit'), async () => {
    expect(await start()).toContain('abbreviate');
    expect(await ask('is Postgres up?')).toContain('Postgres');
    expect(await start({ command: [CLI, 'hook', '--from-a-newer-version'] })).toContain('abbreviate');
  });
  expect(ollama.requests.some(({ body }) => body?.input?.includes('is Postgres up?'))).toBe(true);
});

test('the small bundle holds nothing of the store', () => {
  expect(statSync(HOOK).size).toBeLessThan(20_000);
});

test('with Ollama hung, failing or down, keywords decide', async () => {
  const { ask, ollama, window } = await built();
  await window.dispose();
  for (const fault of [() => {}, (response) => response.end('{"embeddings":7}')]) {
    ollama.faults['/api/embed'] = fault;
    expect(await ask('is Postgres up?', { env: { SUNWELL_HOOK_DEADLINE_MS: '20000' } })).toContain('Postgres');
  }
  await ollama.stop();
  expect(await ask('is Postgres up?')).toContain('Postgres');
});

test('a prompt does not go to a cloud model without consent', async () => {
  const { ask, ollama } = await built();
  ollama.models.find(({ isEmbedder }) => isEmbedder).remote_host = 'https://cloud.example';
  expect(await ask('is Postgres up?')).toContain('Postgres');
  expect(JSON.stringify(ollama.requests)).not.toContain('is Postgres up?');
});

test('bad input, no input and a damaged store add nothing', async () => {
  const { run, start, ask, window, storage, file, project } = await built();
  for (const input of ['', 'null', '{"hook_event_name":"Stop"}', '\xff{', 'x'.repeat(20 * 2 ** 20)])
    expect(await run(input)).toBe('');
  expect(await run(undefined, { env: { SUNWELL_HOOK_DEADLINE_MS: '200' } })).toBe('');
  expect(await start({ command: [HOOK, '--agent', 'nobody'] })).toBe('');

  await window.say('keep it short');
  await window.dispose();
  await ask('is Postgres up?');
  const files = filesWith(storage, '');
  for (const path of files.filter((one) => one.endsWith('.index'))) writeFileSync(path, '{"version":1,"keys":7}');
  expect(await ask('is Postgres up?')).toMatch(/abbreviate[^]*Postgres/);
  writeFileSync(file('facts.json', project), '{');
  expect(await ask('is Postgres up?')).toMatch(/^(?![^]*Postgres)[^]*Style/);
  for (const path of files) writeFileSync(path, '{');
  expect([await start(), await ask('is Postgres up?')]).toEqual(['', '']);
  rmSync(storage, { recursive: true });
  expect([await start(), existsSync(storage)]).toEqual(['', false]);
});

test('a large archive gets a resident, which follows the store and ends with a forgetting', async () => {
  const { ask, window, storage, file, project, ollama, connections } = await built();
  ollama.models = ollama.models.filter(({ isEmbedder }) => !isEmbedder);
  const logs = new SessionLogs(file('', project));
  const turns = simulatedChats(4500, 0, 1e9).flatMap((chat) => chat.turns);
  const kept = { mode: 'general', isModeChosen: false, isLearnable: true, isObservable: true };
  for (let at = 0; at < turns.length; at += 500) {
    const records = turns.slice(at, at + 500).flatMap(({ turn, at: time, question }) => [
      { type: 'turn', id: turn, at: time, text: question, ...kept },
      { type: 'learned', turn, outcomes: [], notes: [], isFinal: true },
    ]);
    await logs.append(`chat-${at}`, ...records);
  }
  await window.indexArchive();
  const address = () => {
    const name = readdirSync(join(storage, 'hook')).find((one) => /^resident-.*index$/.test(one));
    return name && readFileSync(join(storage, 'hook', name), 'utf8');
  };
  const withoutOne = { command: [HOOK, '--agent', 'claude-code', '--no-resident'] };
  const alone = await ask('what causes a deadlock in Postgres?', withoutOne);
  expect([alone, address()]).toEqual([expect.stringContaining('Postgres'), undefined]);
  await ask('go on');
  await expect.poll(address).toBeTruthy();
  const socket = address();
  expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);

  // A hook that had to do the work itself would put another resident in its place.
  expect([await ask('what causes a deadlock in Postgres?'), address()]).toEqual([alone, socket]);
  await window.say('always use tabs');
  expect([await ask('go on'), address()]).toEqual([expect.stringContaining('tabs'), socket]);
  await connections.set('claude-code', undefined);
  expect(await ask('go on')).toBe('');
  await window.runCommand('/forget abbreviate names');
  await expect.poll(() => existsSync(dirname(socket))).toBe(false);
});

test('with no editor open, what is typed into one agent reaches another', async () => {
  const { ask, chat, connect, window, project, storage } = await built();
  await window.dispose();
  const [home, env] = [temporaryFolder(), { SUNWELL_HOOK_SYNC_DELAY_MS: '1' }];
  const message = { content: 'the invoice export must stream rows through Papaya' };
  const record = {
    type: 'user',
    uuid: 'u1',
    sessionId: 'one',
    timestamp: new Date().toISOString(),
    cwd: project,
    message,
  };
  write(join(home, 'projects/app/one.jsonl'), `${JSON.stringify(record)}\n`);
  await connect('claude-code', { home });
  await ask('go on', { env });
  expect(existsSync(join(storage, 'hook/sync.index'))).toBe(false);

  await connect('claude-code', { home, at: '2020-01-01T00:00:00.000Z' });
  await ask('go on', { env });
  const byHand = { args: [] };
  await expect.poll(() => chat(byHand).ask('stream the invoice export')).toContain('Papaya');
  await expect.poll(() => readdirSync(storage).filter((name) => name.endsWith('.lock'))).toEqual([]);
});
