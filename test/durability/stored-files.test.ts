import { fileOperations } from './file-operations';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join, sep } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { machine } from '../support/core';
import { history } from '../transfer/support';
import { reply, tagger } from './story';

const PROJECT = mkdtempSync(join(tmpdir(), 'sunwell-project-'));
writeFileSync(join(PROJECT, 'SOUL.md'), 'You are Sunwell, and you like harbours.');
afterAll(() => rmSync(PROJECT, { recursive: true }));

const CHAT = 'the-chat';
const SETTINGS = { 'telemetry.enabled': true, 'persona.grounding': 'exemplars' };
const GLOBAL = 'users/default';
const PROJECT_DATA = 'workspaces/ID';
const LOCAL = `${PROJECT_DATA}/users/default`;

const say =
  (...texts) =>
  async ({ window }) => {
    for (const text of texts) await window.say(text);
  };
const choose = (command) => async (session) => {
  const { result } = await session.window.say(command);
  if (result?.choices) await session.window.say(result.choices[0].command);
};
const importing = async ({ window }) => {
  await window.importFile(history(['I live in Oslo', 'What is a lens?', 'What is a functor?']));
  const { problem } = await window.learnImports();
  if (problem) throw new Error(problem.message);
};
const exemplar = say('When does a table need an index?');
const digest = say('no emoji', 'in this project, keep it short', '/identity refresh');
const globalGoal = async ({ window }) => {
  await window.say('/goal Learn Rust');
  const goal = (await window.sidebar()).agenda.find(({ text }) => text === 'Learn Rust');
  if (goal) await window.act({ type: 'move', id: goal.id, scope: 'global' });
};

/** Every stored file, with something that a user does that writes to it. */
const FILES = {
  'users.json': say('/user Kim'),
  'workspaces.json': ({ open }) => open('/projects/new').say('hello'),
  'SOUL.md': choose('/persona rename Beacon'),
  [`${GLOBAL}/facts.json`]: say('I use fish'),
  [`${GLOBAL}/observations.json`]: say('no emoji'),
  [`${GLOBAL}/agenda.json`]: globalGoal,
  [`${GLOBAL}/exemplars.json`]: say('/forget smallest'),
  [`${GLOBAL}/history.json`]: digest,
  [`${GLOBAL}/vectors.jsonl`]: say('I use fish'),
  [`${GLOBAL}/sunwell-identity.yaml`]: ({ window }) => window.act({ type: 'edit-guide', text: 'Be kind.' }),
  [`${GLOBAL}/privacy.json`]: say('/identity pause'),
  [`${GLOBAL}/forgetting.json`]: say('/forget Zanzibar'),
  [`${GLOBAL}/forgotten.json`]: say('/forget Zanzibar'),
  [`${GLOBAL}/telemetry.jsonl`]: say('hello'),
  [`${GLOBAL}/persona.json`]: choose('/persona rename Beacon'),
  [`${GLOBAL}/reply-scores.json`]: exemplar,
  [`${GLOBAL}/persona-audit.jsonl`]: exemplar,
  [`${GLOBAL}/imported.jsonl`]: importing,
  [`${PROJECT_DATA}/isolation.json`]: say('/isolate on'),
  [`${LOCAL}/facts.json`]: say('we deploy with Nomad'),
  [`${LOCAL}/observations.json`]: say('in this project, keep it short'),
  [`${LOCAL}/agenda.json`]: say('I want to write the manual'),
  [`${LOCAL}/exemplars.json`]: exemplar,
  [`${LOCAL}/history.json`]: digest,
  [`${LOCAL}/vectors.jsonl`]: say('we deploy with Nomad'),
  [`${LOCAL}/soul.json`]: say('/soul decline'),
  // It moves now and then, when nothing is left to learn.
  [`${LOCAL}/checkpoint.json`]: async ({ window, clock }) => {
    await window.settle();
    clock.advance(DAY);
    await window.settle();
  },
  [`${LOCAL}/sessions/${CHAT}.jsonl`]: say('hello'),
  [`${LOCAL}/imports/ID.jsonl`]: importing,
};

/** What is done to a file's text, and the cause that must be given. */
const DAMAGE = {
  'a typo': [(text) => text.replace(/(?<=\n\{"\w+"):|^\{"version":(?=1,)|\bversion:/, '$& : ['), /is damaged \(.+\)/],
  'no content': [() => '', /it is empty/],
  'a newer version': [(text) => text.replace(/(?<=version"?: ?)1/, '2'), /format version 2.*Update Sunwell/],
  'a torn last line': [
    (text, name) => (name.endsWith('.yaml') ? `${text}identity: { prompt: "Be k` : text.slice(0, -9)),
    /is damaged \(.+\)|last line was cut short/,
  ],
};
/** Whether an operation fails, for the file at `path`, and with what. */
const REFUSALS = {
  'a full disk': [(name, at, path) => name === 'write-rest' && at.startsWith(path), 'ENOSPC: no space left on device'],
  'a read-only folder': [(_, at, path) => dirname(at) === dirname(path), 'EACCES: permission denied'],
};

describe.each(Object.entries(FILES))('%s', (name, use) => {
  // SOUL.md is free text, and vectors are a cache that is made again.
  const isChecked = !/SOUL|vectors/.test(name);

  test.each(isChecked ? Object.entries(DAMAGE) : [])('with %s', async (damage, [spoil, cause]) => {
    const session = await sessionOn(name);
    const { path } = session;
    const spoiled = spoil(readFileSync(path, 'utf8'), name);
    expect(spoiled).not.toBe(readFileSync(path, 'utf8'));
    writeFileSync(path, spoiled);
    const isJournalTorn = damage === 'a torn last line' && extname(name) === '.jsonl';
    // An import's log is removed once it is learned, so learning is made to wait.
    const isQueue = isJournalTorn && name.includes('imports/');
    if (isQueue) session.ollama.answer = () => ({ raw: (response) => response.writeHead(500).end('{"error":"busy"}') });

    const told = await session.reportsOf(use);
    expect(told.filter((message) => message.startsWith(`${path}: `)).join('\n')).toMatch(cause);
    // A torn record was never acknowledged, so the journal goes on after it.
    const now = readFileSync(path, 'utf8');
    expect(isJournalTorn ? now.slice(0, spoiled.length) : now).toBe(spoiled);
    expect(session.window.log.join('\n')).not.toContain('Milo');
  });

  test.each(Object.entries(REFUSALS))('on %s', async (refusal, [fails, cause]) => {
    const session = await sessionOn(name);
    const { path } = session;
    const original = readFileSync(path);
    onTestFinished(() => void (fileOperations.before = undefined));
    fileOperations.before = (operation, at) => {
      if (fails(operation, at, path)) throw Object.assign(new Error(cause), { code: cause.split(':')[0] });
    };

    const told = await session.reportsOf(use);
    // In a read-only folder, the first write to fail may be that of a neighbour.
    const place = refusal === 'a full disk' ? `${path}: ` : dirname(path);
    expect(told.filter((message) => message.startsWith(place)).join('\n')).toContain(cause);
    expect(readFileSync(path).equals(original)).toBe(true);
  });
});

test('the table has every file that Sunwell stores', async () => {
  const { storage } = await sessionOn('users.json');
  // test/archive/ damages the archive's index, which is binary and is made again.
  const files = filesIn(storage).filter((name) => extname(name) !== '.index');
  expect(files.map(generalised).sort()).toEqual(Object.keys(FILES).sort());
});

test('files that were saved with a BOM, CRLF and blank lines read, and take changes, like clean ones', async () => {
  const [clean, saved] = [await sessionOn('users.json'), await sessionOn('users.json')];
  for (const path of filesIn(saved.storage).map((name) => join(saved.storage, name))) {
    const text = readFileSync(path, 'utf8');
    const spaced = path.endsWith('.md') ? text : text.replaceAll('\n', '\n\n');
    writeFileSync(path, `\uFEFF\n${spaced} `.replaceAll('\n', '\r\n'));
  }
  const seen = [];
  for (const { window, reportsOf } of [clean, saved]) {
    const exported = { ...JSON.parse(await window.exportAll()), exportedAt: undefined, soul: undefined };
    const { system } = await window.say('What is my cat called?');
    expect(await reportsOf(say('I use fish', '/forget Milo'))).toEqual([]);
    // Scores go by the project's folder, which differs between the two.
    seen.push({ ...exported, persona: exported.persona.exemplars, system, now: await window.facts() });
  }
  expect(seen[1]).toEqual(seen[0]);
});

/** A window on a fresh copy of the full store. `path` is where the file of that name is. */
async function sessionOn(name) {
  const { files, secrets } = await (fullStore ??= fillStore());
  const computer = await machine({ tagger, settings: SETTINGS });
  const { storage, ollama, clock } = computer;
  for (const [file, bytes] of files) {
    mkdirSync(dirname(join(storage, file)), { recursive: true });
    writeFileSync(join(storage, file), bytes);
  }
  for (const [key, value] of secrets) computer.secrets.set(key, value);
  ollama.reply = reply;
  clock.advance(DAY);

  const told = [];
  function open(folder) {
    const window = Object.assign(computer.open(folder), { session: CHAT });
    const { say } = window;
    window.say = async (text) => {
      const turn = await say(text);
      told.push(...[turn.problem ?? [], turn.warnings].flat().map(({ message }) => message));
      return turn;
    };
    return window;
  }
  const window = open(PROJECT);
  const path = join(
    storage,
    [...files.keys()].find((file) => generalised(file) === name),
  );

  /** What the user is told of the storage, by `use` and by a chat after it, which must get its reply. */
  async function reportsOf(use) {
    await use({ window, open, clock }).catch(({ message }) => told.push(message));
    expect((await window.say('What is a monad?')).reply).toBe('Fine.');
    const { problems } = (await window.sidebar()).health;
    const logged = window.log.map((line) => line.slice(Math.max(0, line.indexOf(storage))));
    return [...told, ...problems.map(({ message }) => message), ...logged].filter((line) => line.includes(storage));
  }
  return { storage, ollama, path, window, reportsOf };
}

let fullStore;

async function fillStore() {
  const computer = await machine({ tagger, settings: SETTINGS });
  computer.ollama.reply = reply;
  const window = Object.assign(computer.open(PROJECT), { session: CHAT });
  await window.editableFile('soul');
  await say(
    '/user default',
    '/isolate off',
    '/identity pause',
    '/identity resume',
    '/forget Atlantis',
    '/soul decline',
  )({ window });
  await say('How do I debug a flaky test?', 'my cat is Milo, we use Postgres, keep it short')({ window });
  await say(
    'in this project, no emoji',
    '/identity refresh',
    '/goal Ship the importer',
    '/goal Move house',
  )({ window });
  await window.act({ type: 'move', id: (await window.sidebar()).agenda[0].id, scope: 'global' });
  await window.act({ type: 'save-mode', name: 'teach', prompt: 'Go slowly.', trigger: '' });
  await window.importFile(history(['I live in Oslo', 'What is a lens?']));
  await window.dispose();
  const { storage, secrets } = computer;
  return { secrets, files: new Map(filesIn(storage).map((file) => [file, readFileSync(join(storage, file))])) };
}

function filesIn(storage) {
  return readdirSync(storage, { recursive: true }).filter((name) => statSync(join(storage, name)).isFile());
}

function generalised(file) {
  return file.replaceAll(sep, '/').replace(/(?<=^workspaces\/)\w+|imported-[\w-]+/g, 'ID');
}
