import { expect, test } from 'vitest';
import { awkwardInputs } from '../../scripts/bench/awkward-inputs';
import { LIMITS } from '../../src/base/limits';
import { ownProse, ownText, unquoted } from '../../src/archive/own-prose';
import { passagesOf } from '../../src/learning/passages';
import { isOffTheRecord } from '../../src/learning/plain-commands';
import { filesWith, machine, scriptedTagger } from '../support/core';
import { CAT, FISH, tagger } from '../support/dana';
import { saved } from '../transfer/support';

const filler = (characters) => 'The page renders the cart twice on a slow network. '.repeat(characters / 50);
const amid = (text, characters = 3000) => `${filler(characters / 2)}${text} ${filler(characters / 2)}`;
const TOOLS = Array.from({ length: 20 }, (_, index) => `I use Tool${String.fromCharCode(65 + index)}x`);
const learned = TOOLS.map((clause) => clause.replace('I use', 'User uses'));
const knowsTools = scriptedTagger({ spans: Object.fromEntries(TOOLS.map((clause) => [clause, 'fact'])) });

test.each([3000, 100_000])('a fact and a wish in the middle of %i characters are learned', async (characters) => {
  const window = (await machine({ tagger })).open();
  const { receipts } = await window.say(amid('Oh, my cat is Milo, and no emoji.', characters), { skipReply: true });
  expect(await window.facts()).toEqual([CAT]);
  expect(receipts).toHaveLength(2);
});

test('every fact of a message is learned, and one that it repeats is learned once', async () => {
  const window = (await machine({ tagger: knowsTools })).open();
  await window.say(`${TOOLS.join('. ')}. ${filler(3000)}${TOOLS[0]}.`);
  expect(await window.facts()).toEqual(learned);
});

test('every sentence in another language is read, a very long one too', async () => {
  const { open, ollama } = await machine({ tagger });
  ollama.answer = ({ messages }) =>
    JSON.stringify({ english: messages.at(-1).content.includes('Katze') ? 'Well, my cat is Milo' : 'It is slow.' });
  const window = open();
  const slow = 'Die Seite lädt heute wieder sehr langsam';
  await window.say(`${`${slow}. `.repeat(12)}${`${slow}, `.repeat(13)}übrigens, meine Katze heißt Milo.`);
  expect((await window.facts()).join()).toContain('meine Katze heißt Milo');
});

test('without the tagger, facts beyond what one answer holds are learned', async () => {
  const { open, ollama } = await machine({ tagger: { ...tagger, isLoaded: false, load: async () => false } });
  const usual = ollama.answer;
  ollama.answer = (body) => {
    if (!body.format.properties.facts) return usual(body);
    const said = TOOLS.filter((clause) => body.messages.at(-1).content.includes(clause));
    return JSON.stringify({ facts: said.slice(0, 6).map((quote) => ({ quote, topic: 'stack' })), wishes: [] });
  };
  const window = open();
  await window.say(`${TOOLS.join('. ')}.`);
  expect(await window.facts()).toEqual(learned);
});

test('a clause too long for a fact is suggested, and not dropped', async () => {
  const clause = `we deploy through ${'one more careful stage after '.repeat(12)}lunch`;
  const window = (await machine({ tagger: scriptedTagger({ spans: { [clause]: 'fact' } }) })).open();
  const { receipts } = await window.say(clause);
  expect(receipts).toMatchObject([{ outcome: 'suggested', text: expect.stringContaining('deploys through one') }]);
});

test('a quotation and a game hold across passages', async () => {
  const window = (await machine({ tagger })).open();
  await window.say(`${filler(2000)}She wrote "${filler(600)}Also, my cat is Milo."`);
  await window.say(`Pretend that you interview me. ${filler(3000)}Also, I use fish.`);
  expect(await window.facts()).toEqual([]);
});

test.each(awkwardInputs(LIMITS.messageBytes))('the passages of 256 KB of %s leave nothing out', (_, text) => {
  const passages = passagesOf(text).map((passage) => passage.text);
  expect(passages.join('') === ownText(text)).toBe(true);
  expect(Math.max(...passages.map(({ length }) => length))).toBeLessThanOrEqual(2400);
  expect(isOffTheRecord(ownProse(`${text}\nOff the record.`))).toBe(true);
});

test.each([
  'Off the record, my cat is Milo.',
  'This next part is off the record so my cat is Milo.',
  'Keep this off the record please, my cat is Milo.',
  'Strictly off-the-record: my cat is Milo.',
  "Oh, my cat is Milo, but please don't remember that.",
  '\n\n## Background\n\nOFF THE\r\nRECORD my cat is Milo.\n\n',
  'Here is the error: it hangs. Off the record, my cat is Milo.',
])('%j in the middle of a long message keeps all of it out of every file', async (remark) => {
  const { open, storage } = await machine({ tagger });
  const window = open();
  const text = `I use fish. ${amid(remark, 6000)}`;
  await window.say(text);
  await window.importFile(
    saved('conversations.json', JSON.stringify([{ chat_messages: [{ sender: 'human', text }] }])),
  );
  expect([...filesWith(storage, 'Milo'), ...filesWith(storage, 'fish')]).toEqual([]);
});

test.each([
  '----------------',
  '= = = = =',
  '────────────',
  '***',
  '======= 3 passed in 0.2s =======',
  '\u001b[32m✓ uses Postgres 15\u001b[0m',
  '^[[1;31mbuild uses Vite^[[0m',
  '[32mready[0m',
])('the line %j is no prose', (line) => {
  expect(unquoted(ownProse(`I use fish\n${line}\nmy cat is Milo`))).toBe('I use fish\nmy cat is Milo');
});

test("colour codes around the user's own words are left out of the fact", async () => {
  const { open } = await machine({ tagger });
  const window = open();
  await window.say('\u001b[1mI use \u001b[32mfish\u001b[0m\n==========');
  expect(await window.facts()).toEqual([FISH]);
});

test('a goal and its next action get their dates, and the goal is still known by its words', async () => {
  const goal = 'I want to ship the importer by next Friday';
  const { open, clock } = await machine({ tagger: scriptedTagger({ spans: { [goal]: 'goal' } }) });
  clock.advance(new Date(2040, 2, 7, 12).getTime() - clock.now().getTime());
  const window = open();
  await window.say(`${goal}. Next step is to call Sam tomorrow`);
  const agenda = async () => JSON.stringify((await window.say('/goal')).result);
  expect(await agenda()).toContain('Ship the importer by next Friday (16 March 2040)');
  expect(await agenda()).toContain('call Sam tomorrow (8 March 2040)');
  expect((await window.say(goal)).receipts).toEqual([]);
});
