import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { byIds, shortIds } from '../../src/base/short-ids';
import { createProgram } from '../../src/cli/program';
import { createTagger } from '../../src/models/tagger/worker-tagger';
import { filesWith, scriptedTagger, temporaryFolder } from '../support/core';
import { history, saved } from '../transfer/support';
import { commandLine } from './in-process';

vi.mock('../../src/models/tagger/worker-tagger');
const spans = {
  'I live in Oslo': { topic: 'place' },
  'I live in Bergen': { topic: 'place' },
  'My cat is Milo': { topic: 'pet' },
  'Keep it short': 'length:brief',
};
beforeEach(() => void vi.mocked(createTagger).mockReturnValue(scriptedTagger({ spans })));

const API_RULE = 'For files matching `src/api/**`: Validate every body';

async function taught() {
  const terminal = await commandLine();
  await terminal.run('remember', 'I live in Oslo', 'Never push to main', 'Keep it short');
  await terminal.run('remember --path src/api/** Validate every body');
  await terminal.run('remember --kind decision Postgres over MySQL, for JSONB');
  await terminal.run('remember --kind goal Ship the importer');
  return terminal;
}

test('list shows every kind, and each filter narrows it', async () => {
  const { run, json, texts } = await taught();
  const [OSLO, MAIN, CHOICE] = ['User lives in Oslo', 'Never push to main', 'Postgres over MySQL, for JSONB'];
  expect(await json('list')).toMatchObject({
    facts: [{ text: CHOICE, kind: 'decision' }, { paths: ['src/api/**'] }, { text: MAIN }, { scope: 'global' }],
    wishes: [{ text: 'Brief', quote: 'Keep it short' }],
    goals: [{ text: 'Ship the importer' }],
  });
  await run('import', saved('rules.md', '- Use tabs.'));
  for (const [filters, expected] of [
    ['--kind rules', [API_RULE, MAIN, 'Use tabs.']],
    ['--kind wishes,goal', ['Brief', 'Ship the importer']],
    ['--kind fact --scope global', [OSLO]],
    ['--path src/api/users.ts', [API_RULE]],
    ['--path src/web/users.ts', []],
    ['--source import', ['Use tabs.']],
    ['--source codex', []],
    ['MAIN push', [MAIN]],
    ['--limit 1', ['Use tabs.']],
  ])
    expect(await texts(filters), filters).toEqual(expected);
  expect((await run('list oslo')).stdout).toMatch(/^[\da-f]{7} {2}fact {2}User lives in Oslo {2}\(everywhere\)\n$/);
});

test("a typo in the user's own guide hides no memory", async () => {
  const { home, texts } = await taught();
  const [facts] = filesWith(home, 'Oslo').filter((path) => !path.includes('copies'));
  writeFileSync(join(dirname(facts), 'sunwell-identity.yaml'), 'identity: [');
  expect(await texts()).toHaveLength(6);
});

test('--source names the history that a fact was learned from', async () => {
  const { run, texts } = await commandLine();
  await run('remember Never push to main');
  await run('import', history(['My cat is Milo']));
  expect(await texts('--source claude')).toEqual(["User's cat is Milo"]);
  expect(await run('list --source cloud')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/codex.*Claude\.\n$/),
  });
});

test('edit rewords, moves and pins, and restore brings back what was replaced', async () => {
  const { run, piped, texts, listed, idOf } = await taught();
  const [main, choice, goal] = [await idOf('main'), await idOf('JSONB'), await idOf('importer')];
  await run(`edit ${main.slice(0, 5).toUpperCase()} Never push to trunk`);
  await piped(`${goal} Ship the exporter\r\n`, 'edit -');
  await run(`edit ${main} ${choice} --scope global --pin`);
  expect(
    (await listed('--scope global'))
      .filter(({ isPinned }) => isPinned)
      .map(({ text }) => text)
      .sort(),
  ).toEqual(['Never push to trunk', 'Postgres over MySQL, for JSONB']);
  expect(await texts('--kind goal')).toEqual(['Ship the exporter']);

  await run('remember I live in Bergen');
  expect((await run('list --retired')).stdout).toMatch(/Oslo.*retired by: User lives in Bergen/);
  await run(`restore ${await idOf('Oslo', '--retired')}`);
  expect([await texts('lives'), await texts('--retired')]).toEqual([['User lives in Oslo'], ['User lives in Bergen']]);
});

test('suggestions are listed apart, and accepted or dismissed', async () => {
  const { run, texts, idOf } = await commandLine();
  await run('--set learning.approveFirst=true import', saved('rules.md', '- Use tabs.\n- Sign each commit.'));
  expect([await texts(), await texts('--suggestions')]).toEqual([[], ['Sign each commit.', 'Use tabs.']]);
  await run(`edit --accept ${await idOf('tabs', '--suggestions')}`);
  await run(`edit --dismiss ${await idOf('Sign', '--suggestions')}`);
  expect([await texts(), await texts('--suggestions')]).toEqual([['Use tabs.'], []]);
});

test('one bad id among several changes nothing', async () => {
  const { run, listed, idOf } = await taught();
  await run('remember I live in Bergen');
  const [main, goal, oslo] = [await idOf('main'), await idOf('importer'), await idOf('Oslo', '--retired')];
  const before = await listed();
  for (const [words, cause] of [
    [`forget ${main} nothing`, 'no memory with the id "nothing"'],
    [`forget ${main} ${goal.slice(0, 3)}`, 'at least 4 characters'],
    [`restore ${oslo} ${main}`, 'is not retired'],
    [`edit --pin ${main} ${goal}`, 'cannot be pinned'],
    [`edit --dismiss ${main}`, 'is not in the inbox'],
    [`edit ${main} my password is hunter2-Xy9`, 'does not store those'],
  ])
    expect(await run(words), words).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
  expect(await listed()).toEqual(before);
});

test('an ambiguous start names its matches, and a whole id wins over a longer one', () => {
  const items = ['abcdef0123456789', 'abcdef0123456789-00ff00ff', 'abcdef0199', '0123456789'].map((id) => ({
    id,
    text: 'x',
  }));
  expect(() => byIds(items, ['abcd'], 'memory')).toThrow(/^3 ids start with "abcd".* abcdef019 \(x\)/);
  const short = shortIds(items.map(({ id }) => id));
  expect(short.get('0123456789')).toBe('0123456');
  expect(byIds(items, [...short.values()], 'memory')).toEqual(expect.arrayContaining(items));
});

test('forget takes several with their sentences, also from the safety copy, and only offers the others', async () => {
  const { run, piped, json, home, texts, idOf } = await taught();
  await piped('My cat is Milo\nHow do I keep Milo off the keyboard?\n', 'chat --no-reply');
  const ids = [await idOf('Milo'), await idOf('Oslo'), await idOf('Brief'), await idOf('importer')];
  const { forgotten, offers } = await json(`forget ${ids.join(' ')}`);
  expect(forgotten).toHaveLength(4);
  expect(await texts()).toHaveLength(3);
  expect(['cat is Milo', 'Oslo', 'Keep it short', 'importer'].flatMap((text) => filesWith(home, text))).toEqual([]);
  expect(filesWith(home, 'Milo off')).not.toEqual([]);
  await run(offers[0].arguments[0], ...offers[0].arguments.slice(1));
  expect(filesWith(home, 'Milo')).toEqual([]);
});

test('words that leave a doubt erase nothing, and the choices are commands, also for another project', async () => {
  const { run, texts } = await commandLine();
  const elsewhere = `--workspace ${temporaryFolder()}`;
  await run('remember Never deploy with Nomad');
  await run(`${elsewhere} remember Always restart Nomad`);
  const { stdout, code } = await run('forget --words Nomad');
  expect(code).toBe(1);
  expect(stdout).toContain('  sunwell forget --all Nomad\n');
  await run(/another project:\n {2}sunwell (.*)/.exec(stdout)[1]);
  expect([await texts(), await texts(elsewhere)]).toEqual([['Never deploy with Nomad'], []]);
  expect((await run('forget --words Nomad')).code).toBe(0);
  expect(await texts()).toEqual([]);
});

test('each statement is kept or refused by itself, is never read as a command, and needs no Ollama', async () => {
  const { piped, texts, ollama } = await commandLine();
  await ollama.stop();
  const lines = ['/erase confirm', 'my password is hunter2-Xy9', 'Use tabs'].map((text) => JSON.stringify({ text }));
  const { stdout, code } = await piped(lines.join('\n'), '--json remember -');
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).changes.length),
  ).toEqual([1, 0, 1]);
  expect([code, await texts()]).toEqual([1, ['/erase confirm', 'Use tabs']]);
});

test('stored text can neither drive the terminal nor pass for another row', async () => {
  const { run, home, json } = await commandLine();
  await run('remember Never push to main');
  const hostile = 'a\u001b]0;title\u0007\u001b[2J\u009b1m\u202e\r\nabcdef0  rule  Forged';
  for (const file of filesWith(home, 'Never push').filter((path) => !path.includes('copies')))
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replaceAll('Never push to main', JSON.stringify(hostile).slice(1, -1)),
    );
  const [{ id, text }] = (await json('list')).facts;
  expect(text).toBe(hostile);
  for (const words of ['list --long', '--json list', `restore ${id}`, `edit --pin ${id}`, `forget ${id}`]) {
    const { stdout, stderr } = await run(words);
    expect(stdout + stderr, words).toMatch(/^[^\p{Cc}\u202e]+\n$/u);
  }
});

test.each([
  ['remember', "missing required argument 'text'", 'sunwell remember'],
  ['remember --kind goal --path src x', 'a goal cannot have --path', 'sunwell remember'],
  ['edit abcd', 'give the new text', 'sunwell edit'],
  ['list --scope mine', 'Give project or global', 'sunwell list'],
  ['forget --all --similar x', 'cannot be used with', 'sunwell forget'],
  ['lst', 'Did you mean list?', 'sunwell'],
  ...createProgram()
    .commands.map((command) => command.name())
    .filter((name) => !['hook', 'mcp'].includes(name))
    .map((name) => [`${name} --colour`, "unknown option '--colour'", `sunwell ${name}`]),
])('"sunwell %s" is one line with its cause, and JSON if asked', async (words, cause, command) => {
  const { run, json } = await commandLine();
  const { stdout, stderr, code } = await run(words);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(new RegExp(`^[^\\n]+ See "${command} --help"\\.\\n$`));
  expect(stderr).toContain(cause);
  expect(await json(words)).toEqual({ error: stderr.trim() });
});

test('help succeeds, and a failure that is no mistake in the words is JSON too', async () => {
  const { run, json } = await commandLine();
  expect(await run('list --help')).toMatchObject({ code: 0, stdout: expect.stringContaining('--retired') });
  expect(await json('import absent.txt')).toEqual({ error: 'absent.txt: there is no such file.' });
});
