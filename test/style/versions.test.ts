import { expect, test } from 'vitest';
import { EMPTY_HISTORY } from '../../src/style/identity-store';
import { withVersion } from '../../src/style/versions';
import { deltas, directive, endChat, labels, modeView, said, setUp } from './support';

async function afterChats(...messages) {
  const host = await setUp();
  for (const message of messages) {
    await host.window.say(message);
    await endChat(host.window);
  }
  return host;
}

const current = async (window) =>
  (await window.sidebar()).versions.flatMap(({ id, isCurrent }) => (isCurrent ? id : []));

test('each version has a delta and a diff', async () => {
  const { window } = await afterChats('go into depth', 'keep it short', 'in brainstorms be expansive');
  expect(await said(window, '/identity history')).toBe(
    [
      'Version 3 · everywhere · today (Added: Detailed (brainstorm))',
      'Version 2 · everywhere · today (Detailed → Brief)',
      'Version 1 · everywhere · today (Added: Detailed)',
    ].join('\n'),
  );
  const { diff } = await window.runCommand('/identity history v2');
  expect(diff.before).toContain('Traits\n  Detailed\nTone: \nPace: unhurried\nValues: thoroughness');
  expect(diff.after).toContain('Traits\n  Brief\nTone: \nPace: quick\nValues: efficiency');
  expect(await said(window, '/identity history 9')).toBe('There is no version "9". /identity history lists them.');
});

test('Restore brings back the traits and the guide, and can itself be undone', async () => {
  const { window } = await afterChats('go into depth, always cite the RFC');
  const { guide } = await modeView(window);
  expect(await current(window)).toEqual(['1']);
  await window.say('keep it short, no emoji');
  expect(await current(window)).toEqual([]);

  expect((await window.runCommand('/identity restore')).choices.map(({ command }) => command)).toEqual([
    '/identity restore 1',
  ]);
  await window.say('/identity restore 1');
  expect((await window.say('Why?')).system).toContain(guide);
  expect(await labels(window)).toEqual(['Always cite the RFC', 'Detailed']);
  expect((await deltas(window))[0]).toBe('3 Restored version 1; Brief → Detailed; Removed: No emoji');
  expect(await current(window)).toEqual(['3']);

  await window.say('/identity restore 2');
  expect(await labels(window)).toEqual(['Always cite the RFC', 'Brief', 'No emoji']);
  await window.say('go into depth');
  expect(await labels(window)).toContain('Detailed');
});

test("a restored guide of the user's own holds their words alone, so that a trait can still be removed", async () => {
  const { window } = await afterChats('keep it short, always cite the RFC');
  await window.act({ type: 'edit-guide', text: 'Call me Skipper.' });
  await window.act({ type: 'edit-guide', text: 'Call me Captain.' });
  await window.say('/identity restore 2');
  for (const { id } of (await modeView(window)).traits) await window.act({ type: 'forget', id });
  expect(await modeView(window)).toMatchObject({ guide: 'Call me Skipper.', prompt: 'Call me Skipper.' });
});

test("restoring a project's version also records what it changes everywhere", async () => {
  const { window, open } = await afterChats('in this project, use bullet points');
  await window.say('keep it short');
  await window.say('/identity restore p1 confirm');
  expect((await modeView(window)).guide).toBe(directive('format:bullets'));
  expect(await deltas(open('/other'))).toEqual(['2 Removed: Brief', '1 Added: Brief']);
});

test('the last 50 versions are kept, under their own numbers', () => {
  const { versions } = Array(60).fill({}).reduce(withVersion, EMPTY_HISTORY);
  expect([versions.length, versions[0].number, versions.at(-1).number]).toEqual([50, 11, 60]);
});
