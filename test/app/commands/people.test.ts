import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../../src/protocol/commands';
import { directive, endChat, exported, labels, said, setUp } from '../../style/support';
import { filesWith } from '../../support/core';

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'latin1')]));
}

describe('/user', () => {
  test('adds, lists and switches in every window, in a new chat with no lock', async () => {
    const { window, open } = await setUp();
    await window.say('my cat is Milo, keep it short');
    await window.runCommand('/mode brainstorm');
    const { session } = window;
    expect(await said(window, '/user Noor')).toBe('Added Noor, about whom nothing is known yet.');
    expect(window.session).not.toBe(session);
    expect(window.modeStatus()).toEqual({ name: 'general', isLocked: false });
    expect([await window.facts(), await labels(window), await window.sessions()]).toEqual([[], [], []]);
    expect((await open('/other').sidebar()).users).toEqual({ active: 'Noor', all: ['default', 'Noor'] });
    expect(await said(window, '/user NOOR')).toBe('Sunwell is already talking to Noor.');

    const { choices } = (await window.say('/user')).result;
    expect((await window.say(choices[1].command)).result.ask.command).toBe('/user');
    expect(await said(window, choices[0].command)).toBe('Switched to default.');
    expect(await labels(window)).toEqual(['Brief']);
    expect(await said(window, `/user ${'n'.repeat(41)}`)).toMatch(/1 to 40 characters/);
  });

  test('removes a user after asking, with all their data and nobody else’s', async () => {
    const { window, open, storage } = await setUp();
    await window.say('keep it short');
    await window.say('/user Nooor');
    await open('/other').say('my cat is Milo');
    const choose = async (command) => (await window.say(command)).result.choices.at(-1).command;
    const confirmation = await choose(await choose(await choose('/user')));
    expect(await window.facts()).toHaveLength(1);

    const { session } = window;
    expect(await said(window, confirmation)).toBe('Removed Nooor, and switched to default.');
    expect(window.session).not.toBe(session);
    expect((await window.sidebar()).users).toEqual({ active: 'default', all: ['default'] });
    expect([filesWith(storage, 'Milo'), filesWith(storage, 'Nooor'), await labels(window)]).toEqual([
      [],
      [],
      ['Brief'],
    ]);
    expect(await said(window, confirmation)).toMatch(/There is no user "Nooor"/);
  });

  test('removes one who is not active, but not the default user, and takes no flag for a name', async () => {
    const { window } = await setUp();
    for (const name of ['Ann Lee', 'Noor']) await window.say(`/user ${name}`);
    await window.say('be blunt');
    expect(await said(window, '/user --remove ann lee --confirm')).toBe('Removed Ann Lee.');
    expect(await said(window, '/user --remove Default --confirm')).toMatch(/cannot be removed/);
    expect(await said(window, '/user --delete Noor')).toMatch(/takes a name/);
    expect((await window.sidebar()).users).toEqual({ active: 'Noor', all: ['default', 'Noor'] });
    expect(await labels(window)).toEqual(['Blunt']);
  });

  test("one user's pending turn is learned for them alone", async () => {
    const { window, ollama } = await setUp();
    await ollama.stop();
    await window.say('my cat is Milo');
    await window.say('/user Noor');
    await ollama.start();
    await window.settle();
    expect(await window.facts()).toEqual([]);
    await window.say('/user default');
    expect(await window.facts()).toEqual(["User's cat is Milo"]);
  });
});

describe('/incognito', () => {
  test('uses what is known, remembers within the chat, and changes no file', async () => {
    const { window, storage } = await setUp({ 'telemetry.enabled': true });
    await window.say('my cat is Milo, keep it short');
    await window.say('/incognito');
    const before = contentsOf(storage);
    for (const text of ['be blunt about Tarquin lol', '/mode brainstorm', '/identity', '/stats']) {
      expect((await window.say(text)).problem).toBeUndefined();
    }
    for (const command of ['/identity rate 4', '/identity refresh', '/identity restore 1', '/inbox accept all']) {
      expect(await said(window, command)).toMatch(/writes nothing/);
    }
    const { prompt, mode } = await window.say('what is my cat called?');
    expect(mode).toBe('brainstorm');
    for (const known of ['Milo', 'Tarquin', directive('length:brief')]) expect(prompt).toContain(known);
    await window.say('/incognito off');
    expect(contentsOf(storage)).toEqual(before);

    expect((await window.say('no emoji')).prompt).not.toContain('Tarquin');
    expect(await labels(window)).toEqual(['Brief', 'No emoji']);
  });

  test('outlasts a switch of user, takes no message and needs a chat', async () => {
    const { window } = await setUp();
    expect(await said(window, '/incognito my secret')).toMatch(/Send your message after it/);
    await expect(window.runCommand('/incognito')).rejects.toThrow(/works in a chat/);
    await window.say('/incognito on');
    expect((await window.say('/user Noor')).events[0]).toMatchObject({ type: 'session', isIncognito: true });
  });
});

test("/erase confirms, then leaves nothing of this user in any project, and all of another's", async () => {
  const { window, open, storage } = await setUp();
  await window.say('/user Noor');
  await window.say('be blunt');
  await window.say('/user default');
  await open('/other').say('my cat is Milo');
  await window.say('keep it short');
  await window.act({ type: 'save-mode', name: 'sailing', prompt: 'Mention Milo.', trigger: '' });
  await window.runCommand('/mode sailing');
  await endChat(window);

  const [{ command }] = (await window.say('/erase')).result.choices;
  expect(await labels(window)).toEqual(['Brief']);
  expect(await said(window, command)).toBe('Everything is erased.');
  expect([...filesWith(storage, 'Milo'), ...filesWith(storage, 'keep it short')]).toEqual([]);
  expect(await exported(window)).toMatchObject({
    facts: [],
    observations: [],
    histories: { global: { versions: [] } },
  });
  expect(window.modeStatus()).toEqual({ name: 'general', isLocked: false });
  await window.say('/user Noor');
  expect(await labels(window)).toEqual(['Blunt']);
});

test('/help lists every command, each of which answers on an empty store with Ollama down', async () => {
  const { window, ollama } = await setUp();
  await ollama.stop();
  const names = (await window.say('/help')).result.lines.map(({ text }) => text);
  expect(names).toEqual(COMMANDS.map(({ name }) => `/${name}`));
  for (const name of names) expect((await window.say(name)).problem?.kind ?? 'input', name).toBe('input');
});

test('a mistyped command is refused, and a path is a message', async () => {
  const { window } = await setUp();
  expect(await said(window, '/identiy')).toBe('There is no command /identiy. /help lists them.');
  for (const text of ['/tmp/ is full, why?', '/usr/bin/env fails'])
    expect((await window.say(text)).reply).toBe('Fine.');
});
