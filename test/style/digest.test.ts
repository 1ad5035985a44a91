import { describe, expect, test, vi } from 'vitest';
import { digestTrigger } from '../../src/style/digest-triggers';
import { EMPTY_HISTORY } from '../../src/style/identity-store';
import { filesWith } from '../support/core';
import { daysAgo, deltas, directive, endChat, exported, labels, modeView, said, setUp, signs } from './support';

const BRIEF = directive('length:brief');
const guideQuestions = (ollama) => ollama.questions().filter(({ format }) => format.properties.guide);
const triggers = (window) =>
  window.log.flatMap((line) => /^Digest of the global identity \((.*)\)/.exec(line)?.[1] ?? []);
const wording = (guide) => () => JSON.stringify({ guide });

/** Holds back the model's answer until `meanwhile` is done. */
async function digestWhile({ window, ollama }, meanwhile) {
  const { answer } = ollama;
  ollama.answer = async (body) => {
    ollama.answer = answer;
    await meanwhile();
    return answer(body);
  };
  await endChat(window);
}

describe('a digest is due', () => {
  const digested = { ...EMPTY_HISTORY, versions: [{}], digested: { at: daysAgo(1), observations: ['seen'] } };
  const seen = signs(3, 'tone:casual', { id: 'seen' });
  const inTurn = (amount, turn) => signs(amount, 'tone:casual', { turn });

  test.each([
    ['2 observations', inTurn(2, '1'), EMPTY_HISTORY, 2, undefined],
    ['3 and no version', inTurn(3, '1'), EMPTY_HISTORY, 2, 'first'],
    ['4 in the last 3 turns', inTurn(4, '3'), digested, 5, undefined],
    ['5 in the last 3 turns', [...inTurn(2, '3'), ...inTurn(3, '5')], digested, 5, 'burst'],
    ['5 in the last 4 turns', [...inTurn(2, '2'), ...inTurn(3, '5')], digested, 5, undefined],
    ['9 turns', inTurn(1, '1'), digested, 9, undefined],
    ['10 turns', inTurn(1, '1'), digested, 10, 'cadence'],
    ['10 turns and nothing new', seen, digested, 10, undefined],
    ['a chat that is over', signs(1, 'tone:casual', { session: 'over' }), digested, 0, 'session-end'],
    ['only a suggestion', signs(1, 'tone:casual', { session: 'over', isSuggested: true }), digested, 0, undefined],
  ])('after %s', (_, observations, history, length, expected) => {
    const turns = Array.from({ length }, (_, index) => ({ id: `${index + 1}`, at: daysAgo(0) }));
    expect(digestTrigger(observations, history, { turns, liveSessions: new Set(['chat']) })).toBe(expected);
  });

  test('in a real chat at the third observation, after ten more turns, in a burst and at the end', async () => {
    const { window } = await setUp();
    await window.say('keep it short, be blunt');
    expect(triggers(window)).toEqual([]);
    await window.say('no emoji');
    await window.say('go into depth');
    for (let turn = 0; turn < 8; turn++) await window.say('Why?');
    expect(triggers(window)).toEqual(['first']);
    await window.say('Why?');
    await window.say('keep it short, be blunt, use bullet points, skip the basics, give examples');
    await window.say('go into depth');
    await endChat(window);
    await endChat(window);
    expect(triggers(window)).toEqual(['first', 'cadence', 'burst', 'session-end']);
    expect(await deltas(window)).toHaveLength(4);
  });

  test('at the next start, when the window was closed', async () => {
    const { window, open } = await setUp();
    await window.say('keep it short');
    await window.dispose();
    const next = open();
    await next.settle();
    expect(await deltas(next)).toEqual(['1 Added: Brief']);
  });

  test('after 30 idle minutes', async () => {
    const { window } = await setUp();
    await window.say('keep it short');
    const timers = vi.spyOn(globalThis, 'setTimeout');
    await window.say('Why?');
    const [onIdle] = timers.mock.calls.find(([, delay]) => delay === 30 * 60_000);
    timers.mockRestore();
    expect(await deltas(window)).toEqual([]);
    onIdle();
    await window.settle();
    expect(await deltas(window)).toEqual(['1 Added: Brief']);
  });
});

test("the model's guide serves until the traits change", async () => {
  const { window, ollama } = await setUp();
  ollama.answer = wording(`Always: ${BRIEF}`);
  await window.say('keep it short');
  await endChat(window);
  expect((await window.say('Why?')).system).toContain(`## User Interaction Style\n\nAlways: ${BRIEF}`);
  expect(await modeView(window)).toMatchObject({ guideAuthor: 'model' });

  await window.say('go into depth');
  expect(await modeView(window)).toMatchObject({ guideAuthor: 'traits', guide: directive('length:detailed') });
});

test.each([
  ['is over 500 characters', wording(`${BRIEF} `.repeat(40))],
  ['contradicts a trait', wording('Give long, detailed answers.')],
  ['invents something', wording(`${BRIEF} This user sails.`)],
  ['is empty', wording('')],
  ['is not JSON', () => '{"guide": "Keep'],
])('a guide that %s changes nothing', async (_, answer) => {
  const { window, ollama } = await setUp();
  ollama.answer = answer;
  await window.say('keep it short');
  await endChat(window);
  expect(await said(window, '/identity refresh')).toBe(`The identity is up to date.\n${BRIEF}`);
  expect(await modeView(window)).toMatchObject({ guideAuthor: 'traits', guide: BRIEF });
  expect(await deltas(window)).toEqual(['1 Added: Brief']);
  expect(guideQuestions(ollama)).toHaveLength(2);
});

test('evidence below 0.6 gives no guide, no version and no model call', async () => {
  const { window, ollama } = await setUp();
  for (const text of ['lol that worked for my parser', 'Kindly explain the parser.', 'Do you remember the parser?'])
    await window.say(text);
  expect(triggers(window)).toEqual(['first']);
  expect(await said(window, '/identity refresh')).toMatch(/^There is too little evidence/);
  expect((await window.say('Why?')).system).not.toContain('User Interaction Style');
  expect([await deltas(window), guideQuestions(ollama)]).toEqual([[], []]);
});

test("the user's own guide outranks the model's, until they hand it back", async () => {
  const { window, ollama } = await setUp();
  await window.act({ type: 'edit-guide', text: 'Call me Skipper.' });
  await window.say('keep it short');
  await window.say('/identity refresh');
  expect(await modeView(window)).toMatchObject({ guideAuthor: 'user', guide: `Call me Skipper. ${BRIEF}` });
  expect(guideQuestions(ollama)).toEqual([]);

  await expect(window.act({ type: 'edit-guide', text: 'x'.repeat(501) })).rejects.toThrow(/500 characters/);
  await window.act({ type: 'edit-guide', text: ' ' });
  await window.act({ type: 'edit-guide', text: '' });
  expect((await modeView(window)).guide).toBe(BRIEF);
  expect(await deltas(window)).toEqual(['3 Wording handed back to Sunwell', '2 Added: Brief', '1 Worded by you']);
});

describe('while the model words a guide', () => {
  test('a wish that is removed does not come back in a version', async () => {
    const host = await setUp();
    const { receipts } = await host.window.say('keep it short, always cite the RFC');
    await digestWhile(host, () => host.window.act({ type: 'forget', id: receipts[1].id }));
    expect(await deltas(host.window)).toEqual(['1 Added: Brief']);
    expect(filesWith(host.storage, 'cite the RFC')).toEqual([]);
  });

  test("the user's edit is not followed by the model's version", async () => {
    const host = await setUp();
    await host.window.say('keep it short');
    await digestWhile(host, () => host.window.act({ type: 'edit-guide', text: 'Call me Skipper.' }));
    expect((await exported(host.window)).histories.global.versions.map(({ author }) => author)).toEqual([
      'traits',
      'user',
    ]);
  });

  test('a digest in another window does not double the version', async () => {
    const host = await setUp();
    await host.window.say('keep it short');
    await digestWhile(host, () => host.open('/other').settle());
    expect(await deltas(host.window)).toEqual(['1 Added: Brief']);
  });
});

test('with Ollama down a wish holds, refresh says why it cannot run, and the digest follows later', async () => {
  const { window, ollama } = await setUp();
  await ollama.stop();
  await window.say('keep it short');
  await endChat(window);
  expect((await window.say('Why?', { skipReply: true })).system).toContain(BRIEF);
  expect((await window.say('/identity refresh')).problem.kind).toMatch(/^ollama-/);
  expect(await deltas(window)).toEqual([]);
  await ollama.start();
  await window.settle();
  expect(await deltas(window)).toEqual(['1 Added: Brief']);
});

test('wishes carry forward to the project, and to everywhere unless they name the project, without doubling', async () => {
  const { window, open } = await setUp();
  await window.say('keep it short');
  await window.say('in this project, use bullet points');
  await endChat(window);
  const other = open('/other');
  await other.settle();
  expect(await labels(window)).toEqual(['Brief', 'Bullet points']);
  expect(await labels(other)).toEqual(['Brief']);
  expect(await deltas(other)).toEqual(['1 Added: Brief']);
  expect(await deltas(window)).toEqual(['p1 Added: Bullet points; Added: Brief', '1 Added: Brief']);
  expect((await exported(window)).observations).toHaveLength(2);
});
