import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesWith, machine } from '../support/core';
import { CAT, FISH, HALDEN, NORVIK, tagger } from '../support/dana';

// The folder is what users have on their disks. When a format changes, add a new folder and leave this one as it is.
test('a folder in format 1 opens whole, and its unfinished learning and forgetting are finished', async () => {
  const { open, storage, clock, ollama } = await machine({ tagger });
  cpSync('test/fixtures/format-1', storage, { recursive: true });
  clock.advance(Date.parse('2026-03-03T09:00:00Z') - clock.now().getTime());
  expect(filesWith(storage, 'Oslo')).toHaveLength(1);
  const window = open();
  await window.settle();

  expect(filesWith(storage, 'Oslo')).toEqual([]);
  expect(await window.facts()).toEqual(['User is Dana', HALDEN, FISH, CAT, "User's team uses Postgres"]);
  const embedded = ollama.requests.flatMap(({ body }) => body?.input ?? []);
  expect([embedded.includes(FISH), embedded.includes(CAT)]).toEqual([true, false]);
  const { facts, histories } = JSON.parse(await window.exportAll());
  expect(facts.filter(({ retired }) => retired)).toMatchObject([{ text: NORVIK }]);
  expect(histories.global.versions.at(-1).traits).toMatchObject([{ value: 'brief' }]);
  expect(histories.workspace.versions.at(-1).traits).toHaveLength(2);

  const sidebar = await window.sidebar();
  expect(sidebar.health.problems.filter(({ kind }) => kind !== 'encoder-missing')).toEqual([]);
  expect(sidebar).toMatchObject({
    health: { state: 'learning', pending: 0 },
    users: { active: 'default', all: ['default', 'Sam'] },
    inbox: [{ text: 'User uses Helix' }],
    consents: ['Copilot'],
  });

  window.session = (await window.sessions())[0].id;
  const { system, prompt, mode, warnings } = await window.say('What is a monad?');
  expect([mode, warnings]).toEqual(['incident', []]);
  expect(system).toMatch(/lighthouses[^]*Dana[^]*Milo[^]*Commands only[^]*emoji/);
  expect(prompt).toContain('I have a cat named Milo');
  window.settings['telemetry.enabled'] = true;
  expect(JSON.stringify(await window.runCommand('/stats'))).toContain('rated 4.0');

  await window.runCommand('/user Sam');
  expect(await window.facts()).toEqual(['User uses Helix']);
});
