import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { editorSettingsIn, shareStore } from '../../src/project/default-store';
import { dataFolder } from '../../src/storage/data-folder';
import { filesWith } from '../support/core';
import { asLines, INTRODUCTION, terminal } from './terminal';

const STORE = 'User/globalStorage/sunwell.sunwell';
const FLATPAK = '.var/app/com.visualstudio.code';

/** A terminal, and an editor in the same home that has started with these settings. */
async function withEditor(profile, settings = {}, editorEnv = () => ({})) {
  const shell = await terminal();
  for (const [name, value] of Object.entries({ ...shell.env, ...editorEnv(shell.home) })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const [storage, data] = [join(shell.home, profile, STORE), dataFolder()];
  await shareStore(data, storage, settings);
  const tell = async (flags = '') =>
    (await shell.run(`chat --json --no-reply ${flags}`.trim(), ...asLines(INTRODUCTION))).objects[0].learned;
  return { ...shell, storage, data, tell };
}

test.each([
  ['Cursor', '.config/Cursor', () => ({})],
  [
    'a Flatpak',
    `${FLATPAK}/config/Code`,
    (home) => ({ FLATPAK_ID: 'code', XDG_DATA_HOME: join(home, FLATPAK, 'data') }),
  ],
  ['a Snap', '.config/Code', (home) => ({ XDG_DATA_HOME: join(home, 'snap/code/190/.local/share') })],
])('the command line has the store and the approve-first of %s', async (_, profile, editorEnv) => {
  const { storage, data, tell } = await withEditor(profile, { 'learning.approveFirst': true }, editorEnv);
  const { facts, suggestions } = await tell();
  expect(facts).toEqual([]);
  expect(suggestions).not.toEqual([]);
  for (const folder of [storage, data]) expect(filesWith(folder, 'Milo')).not.toEqual([]);
});

test("a flag outranks the editor's setting, and the editor's host and its login stay with it", async () => {
  const settings = { 'learning.approveFirst': true, 'identity.enabled': false, host: 'http://me:hunter2@127.0.0.1:1' };
  const { home, tell } = await withEditor('.config/Cursor', settings);
  expect(await tell('--set learning.approveFirst=false')).toMatchObject({ facts: [{}], observations: [] });
  expect(filesWith(home, 'hunter2')).toEqual([]);
});

test('--storage has neither the settings nor a copy of the default store', async () => {
  const { data, storage, tell } = await withEditor('.config/Cursor', { 'learning.approveFirst': true });
  expect((await tell('--storage trial')).facts).toHaveLength(1);
  for (const folder of [storage, data]) expect(filesWith(folder, 'Milo')).toEqual([]);
  expect(existsSync(join(data, 'copies'))).toBe(false);
});

test("the server that the editor starts has the editor's settings, and its writes reach the copy", async () => {
  const { data, storage, run } = await withEditor('.config/Cursor', { 'identity.enabled': false });
  const params = { name: 'sunwell_propose_memory', arguments: { text: 'We deploy with Nomad' } };
  await run(`mcp --storage ${storage}`, JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }));
  expect(filesWith(data, 'Nomad')).not.toEqual([]);

  const settings = editorSettingsIn(storage);
  expect(settings()).toEqual({ 'identity.enabled': false });
  await shareStore(data, storage, { 'learning.approveFirst': true });
  expect(settings()).toEqual({ 'learning.approveFirst': true });
});

test('between an uninstall and an install, the command line has the memories and the settings', async () => {
  const { storage, run, tell } = await withEditor('.config/Cursor', { 'learning.approveFirst': true });
  await run('chat', '/remember My sister lives in Bergen');
  rmSync(storage, { recursive: true });
  expect((await tell()).facts).toEqual([]);
  expect((await run('recall sister')).stdout).toContain('Bergen');
});

test.each(['editor.json', 'editor-settings.json'])(
  'a damaged %s is named, and no other store is used',
  async (name) => {
    const { home, data, storage, run } = await withEditor('.config/Cursor');
    const path = join(name === 'editor.json' ? data : storage, name);
    writeFileSync(path, '{"version": 1,');
    expect(await run('chat', '/remember My cat is Milo')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(path),
    });
    expect(filesWith(home, 'Milo')).toEqual([]);
  },
);

test('with no editor, the command line finds the store that the released one made', async () => {
  const { home, run } = await terminal();
  await run(`chat --storage ${join(home, '.config/Code', STORE)}`, '/remember My cat is Milo');
  mkdirSync(join(home, '.config/Cursor', STORE), { recursive: true });
  expect((await run('recall cat')).stdout).toContain('Milo');
});

test.each([
  ['export', ''],
  ['chat', '/identity export\n'],
])('what "%s" exports into a file is private', async (words, input) => {
  const { home, run, start } = await terminal();
  await run('chat', '/remember My cat is Milo');
  const path = join(home, 'export.json');
  const output = openSync(path, 'w', 0o644);
  const child = start(words, { stdio: ['pipe', output, 'ignore'] });
  child.stdin.end(input);
  await once(child, 'close');
  closeSync(output);
  expect(readFileSync(path, 'utf8')).toContain('Milo');
  expect(statSync(path).mode & 0o777).toBe(0o600);
});
