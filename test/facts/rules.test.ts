import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { call } from '../agents/support';
import { machine, scriptedTagger, temporaryFolder } from '../support/core';
import { exported, saved } from '../transfer/support';

const OLD = "In pkg/old/ don't rename anything";
const FREEZE = "Don't merge to main until Friday";
const told = async (window, text) => (await window.say(`/remember ${text}`)).result.receipts;
const rows = async (window, query) => (await window.memories({ search: '', offset: 0, limit: 50, ...query })).rows;
const fileOf = (name, more) => ({
  label: name,
  text: 'x',
  kind: 'file',
  source: { name, uri: '', firstLine: 1 },
  ...more,
});
async function ask(window, text, attachments) {
  window.newChat();
  const reply = await window.say(text, { attachments });
  return { ...reply, last: reply.evidence.messages.at(-1).content };
}

test('a rule for some paths rides in the message when the work touches them, and the system message stays', async () => {
  const window = (await machine()).open();
  await told(window, OLD);
  const unrelated = await ask(window, 'What is a monad?', [fileOf('pkg/new/a.go')]);
  expect(unrelated.prompt).not.toContain(OLD);
  for (const [text, attachments] of [
    ['Explain this', [fileOf('pkg/old/a.go')]],
    ['Explain this', [fileOf('pkg/old/a.go', { isAmbient: true })]],
    ['Explain this', [{ label: 'Diff', text: 'x', kind: 'diff', paths: ['b.go', 'pkg/old/a.go'] }]],
    ['Why does pkg/old/a.go panic?'],
    ['May I rename anything?'],
  ]) {
    const { last, system } = await ask(window, text, attachments);
    expect(last.split(OLD)).toHaveLength(2);
    expect(system).toBe(unrelated.system);
  }
  expect(await call(window, 'recall', { query: 'pkg/old/a.go' })).toContain(OLD);
  expect(await rows(window)).toMatchObject([{ reach: 'Only for pkg/old/**' }]);
});

test('each file of a review gets its own rules', async () => {
  const window = (await machine()).open();
  await told(window, OLD);
  const { events } = await window.say('/review', { attachments: [fileOf('pkg/old/a.go'), fileOf('pkg/new/a.go')] });
  const prompts = events.filter(({ type }) => type === 'prompt');
  expect(prompts.map(({ evidence }) => evidence.recalled.map(({ via }) => via))).toEqual([['path'], []]);
});

test('rules for different paths neither repeat nor replace each other, whatever the tagger says', async () => {
  const compare = async (all) => all.map(() => ({ same: 0, replaces: 1, apart: 0 }));
  const window = (await machine({ tagger: { ...scriptedTagger(), compare } })).open();
  const rules = ['Use 2 spaces', 'Use 4 spaces in etl/', 'Use 4 spaces in web/', 'Use 8 spaces in cmd/'];
  for (const rule of rules) await told(window, rule);
  expect(await window.facts()).toEqual(rules);
  await told(window, 'Use 3 spaces in web/');
  expect((await rows(window, { isRetired: true })).map(({ text }) => text)).toEqual(['Use 4 spaces in web/']);
});

test('paths follow an edit and its undo, and survive an export and AGENTS.md', async () => {
  const folder = temporaryFolder();
  const window = (await machine()).open(folder);
  await window.importFile(saved('rules.md', '## services/ledger\n- Round half even.'));
  const [{ id, text }] = await rows(window);
  const { receipts } = await window.act({ type: 'edit', id, text: 'Round half even.' });
  expect((await ask(window, 'Hello')).system).toContain('Round half even.');
  await window.act({ type: 'undo', id, turn: receipts[0].turn });
  expect((await ask(window, 'Hello')).prompt).not.toContain('Round half even.');

  await (await window.planInstructions(join(folder, 'AGENTS.md'), [id])).accept();
  expect(readFileSync(join(folder, 'AGENTS.md'), 'utf8')).toContain('- For files matching `services/ledger/**`: Round');
  const other = (await machine()).open(folder);
  await other.importFile(saved('export.json', await window.exportAll()));
  expect((await exported(other)).facts).toMatchObject([{ text, paths: ['services/ledger/**'] }]);
});

test('a rule ends after its last day, is listed with that cause, and can be restored for good', async () => {
  const { open, clock } = await machine({
    tagger: scriptedTagger({ spans: { [FREEZE]: { topic: 'rule', personal: 0 } } }),
  });
  clock.advance(new Date(2031, 2, 12, 9) - clock.now());
  const window = open();
  await window.say(FREEZE);
  clock.advance(2.6 * DAY);
  expect((await ask(window, 'Hello')).system).toContain(`${FREEZE} (14 March 2031)`);
  expect(await rows(window)).toMatchObject([{ reach: 'Until 14 March 2031' }]);

  clock.advance(0.1 * DAY);
  expect((await ask(window, 'May I merge to main?')).evidence.recalled).toEqual([]);
  expect(await call(window, 'recall', { query: 'merge to main' })).not.toContain('main');
  const [ended] = await rows(window, { isRetired: true });
  expect(ended).toMatchObject({ retiredBy: 'Its last day was 14 March 2031', reason: 'retired yesterday' });
  await window.act({ type: 'restore', id: ended.id });
  clock.advance(30 * DAY);
  expect(await window.facts()).toEqual(["Don't merge to main"]);
});

test('a rule for a while leaves the standing one, and one that is said again for good no longer ends', async () => {
  const { open, clock } = await machine();
  const window = open();
  for (const rule of ['Use port 4100', 'Use port 4180 until Friday', FREEZE, "Don't merge to main"])
    await told(window, rule);
  clock.advance(9 * DAY);
  expect(await window.facts()).toEqual(["Don't merge to main", 'Use port 4100']);
});

test('an edit can give a rule its last day, and a file’s rule may be over on arrival', async () => {
  const { open, clock } = await machine();
  const window = open();
  const [{ id }] = await told(window, 'Use the mirror');
  await window.act({ type: 'edit', id, text: 'Use the mirror until tomorrow' });
  await window.importFile(saved('AGENTS.md', '- No deploys until 2020-01-06.'));
  expect(await window.facts()).toEqual([expect.stringMatching(/^Use the mirror until tomorrow \(/)]);
  clock.advance(3 * DAY);
  expect(await rows(window, { isRetired: true })).toHaveLength(2);
});

test('with hundreds of rules the system message is stable, has what was said, and the relevant rule rides along', async () => {
  const window = (await machine()).open();
  await told(window, 'Always sign commits');
  const filler = Array.from({ length: 300 }, (_, index) => `- Give queue q${index} a dead letter box named d${index}.`);
  await window.importFile(saved('AGENTS.md', [...filler, '- Store money as integer cents.'].join('\n')));
  const [relevant, unrelated] = [await ask(window, 'How do I store money?'), await ask(window, 'What is a monad?')];
  expect(relevant.system).toBe(unrelated.system);
  expect(relevant.system).toMatch(/Always sign commits\n- Give queue q0 /);
  expect(relevant.system).not.toContain('integer cents');
  expect(relevant.last).toContain('integer cents');
  expect(unrelated.last).toBe('What is a monad?');
});

test('a few dozen rules are all in the system message, and a message repeats two at most', async () => {
  const window = (await machine()).open();
  const rules = Array.from({ length: 36 }, (_, index) => `Give queue q${index} a dead letter box.`);
  await window.importFile(saved('AGENTS.md', rules.map((rule) => `- ${rule}`).join('\n')));
  const { system, last } = await ask(window, 'Does a queue need a dead letter box?');
  expect(rules.filter((rule) => !system.includes(rule))).toEqual([]);
  expect(rules.filter((rule) => last.includes(rule))).toHaveLength(2);
});

test('a decision is in no prompt until it is asked about', async () => {
  const decision = 'Redis was chosen over Memcached for its sorted sets';
  const spans = { [decision]: { topic: 'decision', personal: 0 } };
  const window = (await machine({ tagger: scriptedTagger({ spans }) })).open();
  await told(window, decision);
  expect((await ask(window, 'What is a monad?')).prompt).not.toContain(decision);
  expect((await ask(window, 'why not Memcached?')).last).toContain(decision);
});

/** A store as an earlier version left it. */
async function upgraded() {
  const computer = await machine({ tagger: scriptedTagger({ spans: { 'my cat is Milo': 'fact' } }) });
  const fact = (id, quote, { session = 'chat', ...more } = {}) => ({
    ...{ id, text: `Fact ${id}`, topic: 'other', ...more },
    mentions: [{ turn: id, session, at: '2025-01-01T00:00:00.000Z', quote }],
  });
  const items = [
    fact('right', 'my cat is Milo'),
    fact('junk', 'the build is red'),
    fact('more', 'I pushed it'),
    fact('pinned', 'the build is red', { isPinned: true }),
    fact('edited', 'the build is red', { isEdited: true }),
    fact('told', 'the build is red', { session: 'command' }),
    fact('rule', 'the build is red', { session: 'import', topic: 'rule' }),
    fact('line', 'Fact line', { session: 'import' }),
    fact('foreign', 'der Build ist rot', { gist: 'the build is red' }),
  ];
  mkdirSync(dirname(computer.file('facts.json')), { recursive: true });
  writeFileSync(computer.file('facts.json'), JSON.stringify({ version: 1, items, erased: [] }));
  return { ...computer, window: computer.open() };
}

test('after an upgrade, what today’s tagger would not have saved is offered for review once, and none goes unasked', async () => {
  const { window, open, ollama } = await upgraded();
  expect((await window.sidebar()).offersRecheck).toBe(true);
  const { choices } = await window.runCommand('/memories --recheck');
  expect(choices.map(({ label }) => label)).toEqual(
    ['junk', 'more'].flatMap((id) => [`Keep "Fact ${id}"`, `Forget "Fact ${id}"`]),
  );
  expect(ollama.questions()).toEqual([]);
  await window.runCommand('/inbox dismiss all');
  await window.runCommand('/inbox accept all');
  expect(await open('/projects/other').sidebar()).toMatchObject({
    offersRecheck: false,
    inbox: [{ id: 'junk' }, { id: 'more' }],
  });
  expect(await window.facts()).toHaveLength(9);

  await window.runCommand(choices[1].command);
  await window.runCommand(choices[2].command);
  expect(await window.facts()).toHaveLength(8);
  expect((await window.runCommand('/memories --recheck')).choices).toBeUndefined();
});

test('the offer can be declined, and a fresh store gets none', async () => {
  const { window } = await upgraded();
  await window.runCommand('/memories --no-recheck');
  expect(await window.sidebar()).toMatchObject({ offersRecheck: false, inbox: [] });
  const fresh = (await machine({ tagger: scriptedTagger({ spans: { 'my cat is Milo': 'fact' } }) })).open();
  await fresh.say('my cat is Milo');
  expect(await fresh.facts()).toHaveLength(1);
  expect((await fresh.sidebar()).offersRecheck).toBe(false);
});
