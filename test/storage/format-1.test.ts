import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SoulFiles } from '../../src/character/soul-files';
import { filesWith, machine } from '../support/core';
import { CAT, FISH, NORVIK, tagger } from '../support/dana';

// The folder is what users have on their disks. When a format changes, add a new folder and leave this one as it is.
test('a folder in format 1 opens whole, and its unfinished learning and forgetting are finished', async () => {
  const { open, storage, clock, ollama } = await machine({ tagger });
  cpSync('test/fixtures/format-1', storage, { recursive: true });
  clock.advance(Date.parse('2026-03-03T09:00:00Z') - clock.now().getTime());
  expect(filesWith(storage, 'Oslo')).toHaveLength(1);
  const window = open();
  await window.settle();

  expect(filesWith(storage, 'Oslo')).toEqual([]);
  expect(await window.facts()).toEqual([
    'User is Dana',
    'User started at Halden Labs on Monday',
    FISH,
    CAT,
    "User's team uses Postgres",
  ]);
  const embedded = ollama.requests.flatMap(({ body }) => body?.input ?? []);
  expect([embedded.includes(FISH), embedded.includes(CAT)]).toEqual([true, false]);
  const { facts, histories } = JSON.parse(await window.exportAll());
  expect(facts.filter(({ retired }) => retired)).toMatchObject([{ text: NORVIK }]);
  expect(histories.global.versions.at(-1).traits).toMatchObject([{ value: 'brief' }]);
  expect(histories.workspace.versions.at(-1).traits).toHaveLength(2);

  const sidebar = await window.sidebar();
  expect(sidebar.health.problems).toEqual([]);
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

test('its persona, its agenda and its approval of a soul hold', async () => {
  const { open, storage, clock } = await machine({ tagger, settings: { 'persona.grounding': 'exemplars' } });
  cpSync('test/fixtures/format-1', storage, { recursive: true });
  clock.advance(Date.parse('2026-03-03T09:00:00Z') - clock.now().getTime());
  // The key that signed the exemplars is gone, and the command line goes by the public one on record.
  const window = open(undefined, { hasSecrets: false });
  const { persona, agenda } = await window.sidebar();
  expect(persona).toMatchObject({
    exemplars: [{ status: 'in-use', reason: expect.stringMatching(/you liked it.*everywhere/) }, { status: 'in-use' }],
    chats: [{ ownVoice: 1 }],
    audit: { flaw: undefined },
  });
  expect(agenda).toMatchObject([{ text: 'Ship the importer', priority: 'high', nextAction: 'write the parser' }]);
  expect((await window.say('What is a monad?')).system).toContain('smallest test case');

  const offered = async () => ({ path: 'SOUL.md', text: 'You are Sunwell, and you like harbours.' });
  const souls = new SoulFiles(storage, join(storage, 'workspaces/c5c84600e72e0591/users/default'), offered);
  expect((await souls.inForce()).text).toContain('harbours');
});
