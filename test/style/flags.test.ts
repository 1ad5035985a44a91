import { expect, test } from 'vitest';
import { deltas, directive, endChat, exported, labels, said, setUp } from './support';

const BRIEF = directive('length:brief');

test('identity.enabled off: no style is used or learned, then or later, and facts still are', async () => {
  const { window } = await setUp();
  await window.say('keep it short');
  window.settings['identity.enabled'] = false;
  const { prompt } = await window.say('my cat is Milo, be blunt');
  expect(prompt).not.toContain('User Interaction Style');
  expect(prompt).not.toContain(BRIEF);
  expect(await said(window, '/identity')).toMatch(/^Identity of default: switched off/);
  window.settings['identity.enabled'] = true;
  await window.settle();
  expect([await labels(window), await window.facts()]).toEqual([['Brief'], ["User's cat is Milo"]]);
});

test('identity.extraction.enabled off: what is known is used, and nothing is added', async () => {
  const { window } = await setUp();
  await window.say('keep it short');
  window.settings['identity.extraction.enabled'] = false;
  await window.say('be blunt');
  expect((await window.say('lol the parser works')).system).toContain(BRIEF);
  expect((await exported(window)).observations).toHaveLength(1);
});

test('identity.digest.enabled off: wishes hold, and only refresh digests', async () => {
  const { window, ollama } = await setUp({ 'identity.digest.enabled': false });
  await window.say('keep it short');
  await endChat(window);
  expect((await window.say('Why?')).system).toContain(BRIEF);
  expect([await deltas(window), ollama.questions()]).toEqual([[], []]);
  await window.say('/identity refresh');
  expect(await deltas(window)).toEqual(['1 Added: Brief']);
});

test('identity.globalFallback off: a project uses only what was said in it', async () => {
  const { window, open } = await setUp();
  await window.say('keep it short');
  await endChat(window);
  const apart = open('/other', { 'identity.globalFallback': false });
  await apart.say('be blunt');
  await endChat(apart);
  const { prompt } = await apart.say('Why?');
  expect(prompt).toContain(directive('directness:blunt'));
  expect(prompt).not.toContain(BRIEF);
});

test('identity.showObservations off: signs are kept without a receipt, and wishes keep theirs', async () => {
  const { window } = await setUp({ 'identity.showObservations': false });
  expect((await window.say('lol the parser works')).receipts).toEqual([]);
  expect((await window.say('be blunt')).receipts).toHaveLength(1);
  expect((await exported(window)).observations).toHaveLength(2);
});
