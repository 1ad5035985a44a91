import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { filesWith, machine, scriptedTagger, temporaryFolder } from '../support/core';
import { CAT, FISH, HALDEN, NORVIK, tagger } from '../support/dana';
import { exported, history, learn, report, sample, saved } from './support';

const waiting = async (window) => (await exported(window)).waiting;
const filler = (amount) => Array.from({ length: amount }, (_, index) => `What does error ${index} mean?`);

const OWN_WORDS = {
  'chatgpt.json': ['I work at Norvik', 'my cat is Milo', 'I started at Halden Labs in May. My password is [secret]'],
  'claude.json': ['I use fish', 'we use Postgres'],
  'vscode-chat.json': ['I use Helix', 'I live in Oslo'],
};
const SAVINGS = {
  clean: (text) => text,
  'with CRLF and a BOM': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'with blank lines': (text) => `\n\n${text.replace(/(?<=[{[]|\n)\n/g, '\n\n\n')}\n\n`,
  'in other letter case': (text) =>
    text.replace(/"\w+":|"(?:user|human|text|audio_transcription)"|sunwell:\w+/g, (word) => word.toUpperCase()),
};

test.each(Object.keys(OWN_WORDS).flatMap((name) => Object.keys(SAVINGS).map((saving) => [name, saving])))(
  "%s, %s, gives the user's own words, oldest first",
  async (name, saving) => {
    const window = (await machine()).open();
    await window.importFile(saved(name.toUpperCase(), SAVINGS[saving](sample(name))));
    expect((await waiting(window)).map(({ text }) => text)).toEqual(OWN_WORDS[name]);
    expect((await window.previewImport(saved(name, sample(name)))).isEmpty).toBe(true);
  },
);

test.each(Object.keys(SAVINGS))('an identity in YAML reads the same %s, imported or stored', async (saving) => {
  const clean =
    'version: 1\n\nidentity:\n  prompt: Be brief.\ncontext_overrides:\n  Incident:\n    prompt: Commands only.\n';
  const yaml = saving.includes('case')
    ? clean.replace(/\b[a-z_]+:/g, (key) => key.toUpperCase())
    : SAVINGS[saving](clean);
  const [importing, editing] = [(await machine()).open(), (await machine()).open()];
  await importing.importFile(saved('ME.YML', yaml));
  cpSync(saved('me.yaml', yaml), await editing.editableFile('identity'));
  for (const window of [importing, editing]) {
    await window.act({ type: 'save-mode', name: 'teach', prompt: 'Go slowly.', trigger: '' });
    expect((await exported(window)).identity).toEqual({
      version: 1,
      identity: { prompt: 'Be brief.' },
      context_overrides: { Incident: { prompt: 'Commands only.' }, teach: { prompt: 'Go slowly.' } },
    });
  }
});

test('a preview stores nothing and shows no secret; facts keep their dates, and the messages stay once learned', async () => {
  const { open, storage } = await machine({ tagger });
  const window = open();
  const preview = await window.previewImport('test/fixtures/import/chatgpt.json');
  expect(preview.lines[0]).toBe('3 messages to learn from, written by you (2023-11-14 to 2024-02-27).');
  expect(preview.lines.at(-1)).toContain('[secret]');
  expect(filesWith(storage, 'Milo')).toEqual([]);
  await preview.accept();
  expect(filesWith(storage, 'hunter22')).toEqual([]);
  expect(await window.learnImports()).toEqual({ read: 3, waiting: 0 });
  expect(await window.facts()).toEqual([HALDEN, CAT]);
  const norvik = (await exported(window)).facts.find(({ text }) => text === NORVIK);
  expect(norvik).toMatchObject({ mentions: [{ at: '2023-11-14T22:13:30.000Z' }], retired: {} });
  expect(filesWith(storage, '"isLearnable"')).toHaveLength(1);
});

test('what the user has said here outranks an older import', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('I started at Halden Labs in May');
  await learn(window, history(['I work at Norvik']));
  expect(await window.facts()).toEqual([HALDEN]);
});

test('imported turns are no chats, hold up no live one, wait for quiet, and outlast the tidying of logs', async () => {
  const { open, clock } = await machine({ tagger });
  const window = open();
  await window.importFile(history(['my cat is Milo']));
  await window.say('I use fish');
  expect(await window.facts()).toEqual([FISH]);
  expect(await window.sessions()).toMatchObject([{ title: 'I use fish' }]);
  const yielding = await window.learnImports({ yieldsToChats: true, signal: AbortSignal.timeout(500) });
  expect(yielding).toEqual({ read: 0, waiting: 1 });
  clock.advance(200 * DAY);
  await window.settle();
  await window.learnImports();
  expect(await window.facts()).toEqual([FISH, CAT]);
});

test('an imported turn sets no goal, where a live one does', async () => {
  const said = 'I need to ship the importer this week';
  const window = (await machine({ tagger: scriptedTagger({ spans: { [said]: 'goal' } }) })).open();
  await learn(window, history([said]));
  expect((await exported(window)).goals).toEqual([]);
  await window.say(said);
  expect((await exported(window)).goals).toHaveLength(1);
});

test("a project's instructions teach that project alone", async () => {
  const { open } = await machine({ tagger });
  const folder = temporaryFolder();
  cpSync('test/fixtures/import/instructions.md', `${folder}/AGENTS.md`);
  await learn(open(folder), `${folder}/AGENTS.md`);
  expect(await open(folder).facts()).toHaveLength(2);
  expect(await open('/elsewhere').facts()).toEqual([]);
});

test('what was forgotten, learned or still waiting, returns with no later import', async () => {
  const { open, storage } = await machine({ tagger });
  const window = open();
  const path = history(['my cat is Milo', 'I have a cat named Milo', 'I use fish']);
  await window.importFile(path);
  const stopping = new AbortController();
  await window.learnImports({ signal: stopping.signal, onProgress: (done) => done === 1 && stopping.abort() });
  const { choices } = await window.runCommand(`/forget --id ${(await exported(window)).facts[0].id}`);
  await window.runCommand(choices[0].command);
  expect(await window.discardImports()).toBe(2);
  expect(await learn(window, path)).toEqual({ read: 1, waiting: 0 });
  expect(await window.facts()).toEqual([FISH]);
  expect(filesWith(storage, 'Milo')).toEqual([]);

  const list = saved('facts.txt', 'I live in Oslo');
  await window.importFile(list);
  await window.runCommand('/forget Oslo');
  expect(await report(window, list)).toEqual(['Imported 0 facts.', 'Forgotten or changed since an earlier import: 1.']);
});

test('a fact that was said in a chat and forgotten does not return from an import that was waiting', async () => {
  const { open, storage } = await machine({ tagger });
  const window = open();
  const [{ id }] = (await window.say('my cat is Milo')).receipts;
  await window.importFile(history(['my cat is Milo', 'I use fish']));
  await window.act({ type: 'forget', id });
  await window.learnImports({});
  expect(await window.facts()).toEqual([FISH]);
  expect(filesWith(storage, 'Milo')).toEqual([]);
});

test('an import goes on after an interruption, in the queueing and in the learning', async () => {
  const { open } = await machine({ tagger });
  const path = history(['my cat is Milo', 'I use fish', ...filler(448)]);
  const first = open();
  await expect(first.previewImport(path, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  const stopping = new AbortController();
  const onProgress = (done) => done > 0 && stopping.abort();
  await expect((await first.previewImport(path)).accept({ signal: stopping.signal, onProgress })).rejects.toThrow();
  await first.learnImports({ onProgress: (done) => done === 1 && void first.dispose() });

  const second = open();
  expect(await report(second, path)).toEqual([
    'Imported 250 messages of 1 chat from Claude, to be learned from.',
    'Imported before: 200.',
  ]);
  const later = new AbortController();
  const learning = await second.learnImports({
    signal: later.signal,
    onProgress: (done) => done === 2 && later.abort(),
  });
  expect(learning).toEqual({ read: 2, waiting: 447 });
  expect(await second.facts()).toEqual([FISH, CAT]);
});

test.each([
  ['claude.json', '"human"', '"hu man"', 'unknown author "hu man"'],
  ['claude.json', '"I use fish"', 'null', 'no text that can be read'],
  ['chatgpt.json', /"user"/g, '"usr"', 'unknown author "usr"'],
  ['chatgpt.json', '"I work at Norvik"', '7', 'no text that can be read'],
  ['chatgpt.json', '"audio_transcription"', '"audio"', 'no text that can be read'],
  ['chatgpt.json', /"parts"/g, '"prts"', 'no text that can be read'],
  ['chatgpt.json', /"parent": "/g, '$&x', 'link to its earlier messages is broken'],
  ['chatgpt.json', /"current_node": "/g, '$&x', 'last message is missing'],
])('%s with %s mangled to %s is imported, and the report says what was amiss', async (name, from, to, flaw) => {
  const window = (await machine()).open();
  expect((await window.previewImport(saved(name, sample(name)))).lines.join()).not.toContain('In chat');
  const lines = await report(window, saved(name, sample(name).replace(from, to)));
  expect(lines).toContainEqual(expect.stringMatching(`^In chat \\d, .*${flaw}`));
});

test('a pause keeps imported turns waiting', async () => {
  const window = (await machine({ tagger })).open();
  await window.runCommand('/identity pause');
  expect(await learn(window, history(['I use fish']))).toMatchObject({
    waiting: 1,
    problem: { message: 'Learning is paused.' },
  });
});

test.each([
  ['cut.json', sample('chatgpt.json').slice(0, -40), 'ends too early'],
  ['date.json', '[{"chat_messages": [{"sender": "human", "created_at": "soon"}]}]', /chat 1: .*not a date/],
  ['export.zip', 'PK', 'cannot be read as a zip'],
  ['AGENTS.md', 'We use tabs.\n<!-- sunwell:begin -->\n', 'begin on line 2'],
])('%s is refused with the reason', async (name, content, reason) => {
  const window = (await machine()).open();
  await expect(window.importFile(saved(name, content))).rejects.toThrow(reason);
  expect(await waiting(window)).toEqual([]);
});

test('imported messages reach the tagger many at a time, and each once', async () => {
  const scripted = scriptedTagger();
  const tagged = [];
  let [open, most] = [0, 0];
  async function tag(text) {
    tagged.push(text);
    most = Math.max(most, ++open);
    await expect.poll(() => most).toBeGreaterThan(1);
    open--;
    return scripted.tag(text);
  }
  const window = (await machine({ tagger: { ...scripted, tag } })).open();
  expect(await learn(window, history(filler(40)))).toMatchObject({ read: 40, waiting: 0 });
  expect(tagged.toSorted()).toEqual(filler(40).toSorted());
});
