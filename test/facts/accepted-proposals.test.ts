import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { Knowledge } from '../../src/knowledge/knowledge';
import { planLesson } from '../../src/knowledge/lesson';
import { filesWith, machine } from '../support/core';

const proposal = 'Shall I wrap each handler in quillguard?';
const quote = 'yes, and keep doing so';
const text = 'Wrap each handler in quillguard';

/** A chat in which the user has accepted the assistant's proposal. */
async function accepted({ isSure = true } = {}) {
  const { open, ollama, file, storage, clock } = await machine();
  const window = open();
  ollama.reply = () => `The timeout is too short. ${proposal}`;
  await window.say('Why does the upload fail?');
  ollama.reply = () => 'Done.';
  const { turn } = await window.say(quote);
  const knowledge = new Knowledge({ global: dirname(file('x')), workspace: dirname(file('x', '/projects/app')) });
  const { facts, recall, observations } = knowledge;
  const lesson = {
    facts: [{ text, quote, proposal, topic: 'rule', scope: 'workspace', isSure }],
    observations: [],
    retractions: [],
  };
  const origin = { id: turn, session: window.session, at: clock.now().toISOString() };
  const comparer = { facts, recall, query: async (text) => ({ text }) };
  const [{ id }] = await knowledge.commit(await planLesson(comparer, observations, lesson, origin));
  return { window, storage, id, receipt: facts.receipt(await facts.find(id), turn, 'saved') };
}

test('an accepted proposal is shown as the assistant’s wherever the quote is', async () => {
  const { window, receipt } = await accepted();
  const shown = `the assistant proposed "${proposal}" · you said "${quote}"`;
  expect(receipt).toMatchObject({ quote, proposal });
  const { rows } = await window.memories({ search: '', offset: 0, limit: 5 });
  expect(rows).toMatchObject([{ text, quote, proposal, reason: 'you accepted it today' }]);
  expect((await window.say('/memories')).result.lines.at(-1).detail).toContain(shown);
  expect((await window.say('Hello')).evidence.recalled).toMatchObject([{ text, quote, proposal }]);
  expect((await window.say('/why')).result.lines.at(-1).detail).toContain(shown);
});

test('it keeps both speakers in the inbox, and once it is accepted there', async () => {
  const { window, id } = await accepted({ isSure: false });
  expect((await window.sidebar()).inbox).toMatchObject([{ quote, proposal }]);
  await window.act({ type: 'accept', id });
  expect((await window.memories({ search: '', offset: 0, limit: 5 })).rows).toMatchObject([{ quote, proposal }]);
});

test('a later statement is compared with the rule, and not with the "yes"', async () => {
  const { window } = await accepted();
  expect((await window.say(`/remember ${text}`)).result.receipts).toMatchObject([{ outcome: 'strengthened' }]);
  expect((await window.say(`/remember ${quote}`)).result.receipts).toMatchObject([{ outcome: 'saved' }]);
});

test('forgetting it takes the proposal from the reply that made it, and no other sentence', async () => {
  const { window, storage, id } = await accepted();
  await window.act({ type: 'forget', id });
  expect(filesWith(storage, 'quillguard')).toEqual([]);
  expect((await window.transcript(window.session))[0].reply).toBe('The timeout is too short.');
});

test('words that only the proposal has go from it when they are forgotten', async () => {
  const { window, storage, id } = await accepted();
  await window.act({ type: 'edit', id, text: 'Guard each handler' });
  await window.say('/forget --all quillguard');
  expect(await window.facts()).toEqual(['Guard each handler']);
  expect(filesWith(storage, 'quillguard')).toEqual([]);
});
