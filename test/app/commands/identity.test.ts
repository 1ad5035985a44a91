import { describe, expect, test } from 'vitest';
import { deltas, directive, endChat, exported, labels, modeView, said, setUp } from '../../style/support';
import { filesWith } from '../../support/core';

const commands = ({ result }) => result.choices.map(({ command }) => command);

test('/identity shows the status, the profile, each mode and the evidence', async () => {
  const { window } = await setUp();
  expect(await said(window, '/identity')).toMatch(
    /^Identity of default: active\nHow I answer you\nNothing learned yet/,
  );
  await window.say('be blunt');
  await window.say('in reviews be terse');
  await endChat(window);
  const shown = await said(window, '/IDENTITY');
  expect(shown).toContain('active (confidence 90% · version 1, today)\nTone: blunt\nValues: candour');
  expect(shown).toContain('Blunt ("be blunt" · you said so today · everywhere · 90%)\nIn code-review');
  expect(shown).toContain('Brief ("in reviews be terse" · you said so today · everywhere · in code-review only · 90%)');
  expect(shown).toContain('Recent observations (2 of 2)\nBrief (code-review)');
  expect(await said(window, '/identity reset')).toMatch(/^\/identity takes rate, refresh/);
});

describe('/identity rate', () => {
  test('offers 1 to 5, and keeps a rating', async () => {
    const { window } = await setUp();
    expect(commands(await window.say('/identity rate'))).toEqual(
      [1, 2, 3, 4, 5].map((rating) => `/identity rate ${rating}`),
    );
    for (const bad of ['0', '6', '2.5', 'good'])
      expect(await said(window, `/identity rate ${bad}`)).toMatch(/from 1 to 5/);
    expect(await said(window, '/identity rate 5 spot on')).toMatch(/^Thanks/);
    expect(await exported(window)).toMatchObject({
      observations: [],
      histories: { global: { ratings: [{ rating: 5 }] } },
    });
  });

  test('when low, asks what is off and removes that trait, with the wish that it had replaced', async () => {
    const { window } = await setUp();
    await window.say('go into depth');
    await window.say('keep it short, be blunt');
    const { choices } = (await window.say('/identity rate 2')).result;
    const { command } = choices.find(({ label }) => label === 'Remove "Brief"');
    expect([await said(window, command), await said(window, command)]).toEqual([
      'Removed: Brief',
      'That trait is already gone.',
    ]);
    expect(await labels(window)).toEqual(['Blunt']);
  });

  test("when low, takes the user's own words as a wish", async () => {
    const { window } = await setUp();
    const { ask } = (await window.say(commands(await window.say('/identity rate 1')).at(-1))).result;
    await window.say(`${ask.command} keep it short`);
    await window.say('/identity rate 3 stop apologising');
    expect(await labels(window)).toEqual(['Brief', 'Stop apologising']);
  });
});

describe('/identity clear', () => {
  async function withBothScopes() {
    const host = await setUp();
    await host.window.say('my cat is Milo, always cite the RFC');
    await host.window.say('in this project, use bullet points');
    await host.window.act({ type: 'edit-guide', text: 'Call me Skipper.' });
    await endChat(host.window);
    return host;
  }

  test('asks which scope, then confirms, and until then clears nothing', async () => {
    const { window } = await withBothScopes();
    const scopes = commands(await window.say('/identity clear'));
    expect(scopes).toEqual(['project', 'global', 'all'].map((scope) => `/identity clear ${scope}`));
    expect(commands(await window.say(scopes[2]))).toEqual(['/identity clear all confirm']);
    expect(commands(await window.say('/identity clear confirm'))).toEqual(scopes);
    expect(await labels(window)).toHaveLength(2);
  });

  test.each([
    ['project', `Call me Skipper. ${directive('other:always cite the RFC')}`],
    ['global', directive('format:bullets')],
    ['all', ''],
  ])('%s leaves the rest, and the facts', async (scope, guide) => {
    const { window } = await withBothScopes();
    await window.say(`/identity clear ${scope} confirm`);
    expect((await modeView(window)).guide).toBe(guide);
    expect(await window.facts()).toEqual(["User's cat is Milo"]);
  });

  test("global leaves nothing of it in a project's versions", async () => {
    const { window, open, storage } = await withBothScopes();
    await open('/other').say('/identity clear global confirm');
    await window.settle();
    expect(await deltas(window)).toEqual(['p1 Added: Bullet points']);
    expect(filesWith(storage, 'Skipper')).toEqual([]);
  });
});

test('/identity pause holds in every window, and what is said meanwhile is never learned', async () => {
  const { window, open } = await setUp();
  await window.say('keep it short');
  await window.say('/identity pause');
  const other = open('/other');
  expect((await other.say('be blunt')).system).toContain(directive('length:brief'));
  expect(await said(other, '/identity')).toMatch(/learning is paused/);
  await other.say('/identity resume');
  await window.say('no emoji');
  expect(await labels(other)).toEqual(['Brief', 'No emoji']);
});

test('/identity refresh digests at once, and /identity export gives it all as JSON', async () => {
  const { window } = await setUp();
  expect(await said(window, '/identity history')).toMatch(/^There are no versions yet/);
  await window.say('keep it short');
  expect(await said(window, '/identity refresh')).toMatch(/^The identity has a new version/);
  const { document } = await window.runCommand('/identity export');
  expect(JSON.parse(document.text)).toMatchObject({
    observations: [{ trait: 'length', value: 'brief', source: 'stated', quote: 'keep it short', scope: 'global' }],
    histories: { global: { versions: [{ number: 1, author: 'model', pace: 'quick', values: ['efficiency'] }] } },
  });
});
