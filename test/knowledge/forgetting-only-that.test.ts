import { expect, test } from 'vitest';
import { filesWith, machine } from '../support/core';
import { CAT, FISH, NORVIK, tagger } from '../support/dana';
import { history } from '../transfer/support';

const shown = ({ lines }) => lines.map(({ text }) => text).join('\n');
const exported = async (window) => JSON.parse(await window.exportAll());
const idOf = async (window, word) => (await exported(window)).facts.find(({ text }) => text.includes(word)).id;
const chatOf = async (window) => (await window.transcript(window.session)).map(({ text }) => text);

async function knowing(...statements) {
  const computer = await machine({ tagger });
  const window = computer.open();
  for (const statement of statements) await window.runCommand(`/remember ${statement}`);
  return { ...computer, window };
}

test.each(['our TypeScript tutor is Bjorn', 'Bjorn is our TypeScript tutor'])(
  'forgetting Bjorn of %j leaves the messages and replies about TypeScript',
  async (statement) => {
    const { window, storage, ollama } = await knowing(statement);
    ollama.reply = () => 'TypeScript infers it.';
    expect((await window.say('Does my tutor need an annotation here?')).prompt).toContain('Bjorn');
    await window.importFile(history(Array.from({ length: 400 }, (_, n) => `How does TypeScript narrow case ${n}?`)));
    const { choices = [] } = await window.runCommand('/forget Bjorn');
    for (const { command } of choices) await window.runCommand(command);
    expect(filesWith(storage, 'Bjorn')).toEqual([]);
    expect((await window.exportAll()).match(/TypeScript infers it/g)).toHaveLength(1);
    const asked = await window.runCommand('/forget TypeScript narrow');
    expect(asked.choices).toMatchObject([{ label: expect.stringContaining('400 sentences') }]);
  },
);

test.each([
  ['vitamin D', 'I take vitamin D', 'I avoid vitamin C'],
  ['I play chess', 'I play chess', 'my nephew plays chess'],
  ['universe', 'I write about the universe', 'I teach at a university'],
  ['Java', 'I teach Java', 'the frontend is in JavaScript'],
  ['plan A', 'plan A is the rewrite', 'plan B is a wrapper'],
])('/forget %s shows what is like it and asks, and then takes only what was chosen', async (subject, meant, other) => {
  const { window } = await knowing(other);
  const staying = await window.facts();
  await window.runCommand(`/remember ${meant}`);
  const both = await window.facts();
  expect(both).toHaveLength(2);
  const { result } = await window.say(`/forget ${subject}`);
  expect(await window.facts()).toEqual(both);
  for (const text of both) expect(shown(result)).toContain(text);
  await window.say(result.choices[0].command);
  expect(await window.facts()).toEqual(staying);
});

test('a lone memory that is only like the words is asked about, in plain words and with --all too', async () => {
  const { window } = await knowing('my nephew plays chess');
  await window.say('forget that I play chess');
  await window.say('/forget --all I play chess');
  const { result } = await window.say('forget that I play chess');
  expect(await window.facts()).toHaveLength(1);
  await window.say(result.choices[0].command);
  expect(await window.facts()).toEqual([]);
});

test('the last choice takes all that was shown, and a choice reaches another project', async () => {
  const { window, open, storage } = await knowing('I take vitamin D', 'I avoid vitamin C');
  await open('/shop').act({ type: 'remember', text: 'The shop sells vitamins', scope: 'workspace' });
  await window.say('Which vitamins keep well?');
  const { choices } = await window.runCommand('/forget vitamin D');
  await window.runCommand(choices.find(({ label }) => label.includes('shop')).command);
  expect([await window.facts(), filesWith(storage, 'shop sells')]).toMatchObject([{ length: 2 }, []]);
  await window.runCommand(choices.at(-1).command);
  expect(filesWith(storage, 'vitamin')).toEqual([]);
});

test('of the same rule in two projects, the question says which is the other one', async () => {
  const { window, open } = await knowing();
  const shop = open('/shop');
  for (const one of [window, shop]) await one.act({ type: 'remember', text: 'Deploy with Helm', scope: 'workspace' });
  const { choices } = await window.runCommand('/forget Helm');
  await window.runCommand(choices.find(({ label }) => label.endsWith('in another project')).command);
  expect([await window.facts(), await shop.facts()]).toEqual([['Deploy with Helm'], []]);
});

test('sentences with the very words go unasked, and those with like words are offered', async () => {
  const { window } = await knowing();
  await window.say('How old is the Universe? My university says nobody knows.');
  const offer = await window.runCommand('/forget universe');
  expect(await chatOf(window)).toEqual(['My university says nobody knows.']);
  expect(shown(offer)).toContain('My university says nobody knows.');
  await window.runCommand(offer.choices[0].command);
  expect(await chatOf(window)).toEqual(['']);
});

test.each([
  [10, 0],
  [11, 1],
])('of %i sentences with the very words, %i logs are left until the user agrees', async (amount, left) => {
  const { window, storage } = await knowing();
  await window.say(Array.from({ length: amount }, (_, n) => `Is Zanzibar ${n} up?`).join(' '));
  await window.runCommand('/forget zanzibar');
  expect(filesWith(storage, 'Zanzibar')).toHaveLength(left);
  await window.runCommand('/forget --all zanzibar');
  expect(filesWith(storage, 'Zanzibar')).toEqual([]);
});

test.each([
  ['J. R. Hartley', 'Hello. Who is J. R. Hartley? Hartley wrote it.', 'Hello. Hartley wrote it.'],
  ['vitamin D', 'Is it a vitamin? D is my guess.', 'Is it a vitamin? D is my guess.'],
  ['东京', '东京远吗？京东便宜吗？', '京东便宜吗？'],
])('/forget %s goes by the words in a row', async (subject, message, left) => {
  const { window } = await knowing();
  await window.say(message);
  await window.runCommand(`/forget ${subject}`);
  expect(await chatOf(window)).toEqual([left]);
});

test.each(['/forget Milo', 'forget everything about Milo'])(
  'after an edit, %j takes only the old quote',
  async (words) => {
    const { window, storage } = await knowing();
    const [{ id }] = (await window.say('my cat is Milo')).receipts;
    await window.act({ type: 'edit', id, text: "User's cat is Otto" });
    const { result } = await window.say(words);
    expect([await window.facts(), filesWith(storage, 'Milo'), result.choices]).toEqual([
      ["User's cat is Otto"],
      [],
      [],
    ]);
  },
);

test('a memory goes with the sentence that taught it, and no other of that message', async () => {
  const { window } = await knowing();
  const [{ id }] = (await window.say('I use fish. Users of fish use it daily?')).receipts;
  await window.act({ type: 'forget', id });
  expect(await chatOf(window)).toEqual(['Users of fish use it daily?']);
});

test('forgetting one memory offers the sentences that mention it, but not those that taught another', async () => {
  const { window, storage } = await knowing('I am allergic to shellfish', 'my cat likes toys');
  await window.say('Is there shellfish in paella? It is for Friday.');
  await window.say('my cat is Milo');
  expect((await window.runCommand(`/forget --id ${await idOf(window, 'toys')}`)).choices).toBeUndefined();

  const offer = await window.runCommand(`/forget --id ${await idOf(window, 'shellfish')}`);
  expect([await window.facts(), shown(offer)]).toEqual([
    [CAT],
    expect.stringContaining('Is there shellfish in paella?'),
  ]);
  expect(filesWith(storage, 'paella')).not.toEqual([]);
  await window.runCommand(offer.choices[0].command);
  expect(filesWith(storage, 'shellfish')).toEqual([]);
  expect((await window.say('And dessert?')).prompt).toMatch(/^(?![^]*paella)[^]*It is for Friday/);
});

test('"forget that" after a repeat leaves what was said before, and offers it', async () => {
  const { window } = await knowing();
  await window.say('I use fish');
  await window.say('as I said, I use fish');
  const { result } = await window.say('forget that');
  expect((await exported(window)).facts).toMatchObject([{ text: FISH, mentions: [{ quote: 'I use fish' }] }]);
  expect(await chatOf(window)).toEqual(['I use fish']);
  await window.say(result.choices[0].command);
  expect(await window.facts()).toEqual([]);
});

test.each(['/forget Halden', 'forget that'])(
  'what %j had replaced stays retired, and can be restored',
  async (words) => {
    const { window } = await knowing();
    await window.say('I work at Norvik');
    await window.say('I started at Halden Labs in May');
    await window.say(words);
    expect(await window.facts()).toEqual([]);
    await window.act({ type: 'restore', id: await idOf(window, 'Norvik') });
    expect(await window.facts()).toEqual([NORVIK]);
  },
);

test('a chat is deleted from a list, and what it taught stays', async () => {
  const { window, storage } = await knowing();
  await window.say('Where is Zanzibar? I use fish.');
  const first = window.session;
  window.newChat();
  await window.say('Where is Tuvalu?');
  const { choices } = await window.runCommand('/forget --chat');
  await window.say(choices.find(({ label }) => label.includes('Zanzibar')).command);
  expect([filesWith(storage, 'Zanzibar'), await window.facts(), await chatOf(window)]).toEqual([
    [],
    [FISH],
    ['Where is Tuvalu?'],
  ]);
  for (const id of [first, '../facts'])
    await expect(window.runCommand(`/forget --chat ${id}`)).rejects.toThrow('no such chat');
  const open = window.session;
  await window.say(`/forget --chat ${open}`);
  expect([window.session === open, await window.sessions()]).toEqual([false, []]);
});
