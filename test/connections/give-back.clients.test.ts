import { execFile, execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { homeIn } from '../../scripts/setup/home.mjs';
import { root } from '../../scripts/setup/paths.mjs';
import { scriptedOllama } from '../support/scripted-ollama';
import { clientsIn, CONFIGURATION_FILES, NAMES } from './clients';

// One story, told in order. The tagger is the real one. Ollama is scripted, since what counts here is the way there and back.

/** Each has a word that no client and no task has. */
const RULES = {
  'claude-code': ['zebrafish', 'In this repo, always write database migrations with zebrafish.'],
  codex: ['quokkalog', 'In this repo, never use console.log, always use the quokkalog logger.'],
  gemini: ['narwhal', 'In this repo, never push to the narwhal branch.'],
};
const WORDS = Object.values(RULES).map(([word]) => word);
const EVERYWHERE = ['ocelotstyle', 'Always format commit messages in ocelotstyle.'];
const TASK = 'Write the database migrations for orders, use a logger in them, and push the commit to a branch.';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sunwell-')));
const home = join(scratch, 'home');
const installation = join(scratch, "Sunwell's $HOME");
const storage = join(scratch, "the user's $HOME store");
const [shop, other, secret] = ['shop', 'other', 'secret'].map((name) => join(scratch, name));
let clients, ollama, before;

async function sunwell(folder, words, input = '') {
  const args = [join(installation, 'dist', 'cli.js'), '--storage', storage, '--host', ollama.host, '--json', ...words];
  const running = promisify(execFile)(process.execPath, args, { cwd: folder, env: homeIn(home) });
  running.child.stdin.end(input);
  return JSON.parse((await running).stdout);
}

const configurations = () => CONFIGURATION_FILES.map((file) => readFileSync(join(home, file), 'utf8'));

/** Starts a chat in each client, and checks which of the words reached its model. */
async function expectGiven(folder, words) {
  const answers = await clients.askAll(folder, TASK);
  for (const { name, sent, shown } of answers) {
    expect([name, ...[...WORDS, EVERYWHERE[0]].filter((word) => sent.includes(word))]).toEqual([name, ...words]);
    expect(shown).not.toMatch(/(?:hook|mcp).*(?:fail|error|issue)|(?:fail|error).*(?:hook|mcp)/i);
  }
  return answers;
}

beforeAll(async () => {
  for (const folder of [home, shop, other, secret]) mkdirSync(folder);
  for (const folder of [shop, other, secret]) execFileSync('git', ['init', '--quiet', folder]);
  cpSync(join(root, 'dist'), join(installation, 'dist'), { recursive: true });
  symlinkSync(join(root, 'assets'), join(installation, 'assets'));
  clients = clientsIn(home);
  before = configurations();
  ollama = await scriptedOllama();
});

afterAll(async () => {
  await ollama.stop();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

test('connect says that Codex waits for approval, until Codex has it', async () => {
  const first = await sunwell(shop, ['connect', '--yes']);
  expect(first.agents.map(({ agent, isConnected }) => [agent, isConnected])).toEqual(NAMES.map((name) => [name, true]));
  expect(first.report).toContain('until you approve them');
  before[1] += await clients.approveHooksInCodex();
  const second = await sunwell(shop, ['connect', '--yes']);
  expect(second.agents.flatMap(({ changes, faults }) => [...changes, ...faults])).toEqual([]);
});

test('a rule typed into one client is in the request of each other, and each has the MCP server', async () => {
  await Promise.all(NAMES.map((name) => clients.ask(name, shop, RULES[name][1])));
  expect((await sunwell(shop, ['sync'])).read).toBe(3);
  await sunwell(shop, ['remember', '--scope', 'global', EVERYWHERE[1]]);
  for (const { sent } of await expectGiven(shop, [...WORDS, EVERYWHERE[0]])) expect(sent).toContain('sunwell_recall');
});

test("another project gets none of this one's rules", () => expectGiven(other, [EVERYWHERE[0]]));

test('an isolated project gets nothing', async () => {
  await sunwell(secret, ['chat'], '{"text":"/isolate on"}\n');
  await expectGiven(secret, []);
});

test('a forgotten rule is not given, though the histories have it and are read again', async () => {
  await sunwell(shop, ['forget', '--all', WORDS[0]]);
  await sunwell(shop, ['sync']);
  await expectGiven(shop, [...WORDS.slice(1), EVERYWHERE[0]]);
});

test('with Ollama down, the clients work and get the rules', async () => {
  await ollama.stop();
  await expectGiven(shop, [...WORDS.slice(1), EVERYWHERE[0]]);
});

test('with a damaged store, the clients work', async () => {
  const files = readdirSync(storage, { recursive: true })
    .filter((name) => /\.(?:jsonl?|index)$/.test(name))
    .map((name) => [join(storage, name), readFileSync(join(storage, name))]);
  for (const [path, content] of files) writeFileSync(path, content.subarray(0, content.length / 2));
  await expectGiven(shop, []).finally(() => files.forEach(([path, content]) => writeFileSync(path, content)));
});

test('after an uninstall, nothing is added and nothing fails', async () => {
  rmSync(join(installation, 'dist'), { recursive: true });
  for (const { sent } of await expectGiven(shop, [])) expect(sent).not.toMatch(/sunwell[_:]/);
});

test('after a disconnect, the files are as they were and nothing is added', async () => {
  cpSync(join(root, 'dist'), join(installation, 'dist'), { recursive: true });
  await sunwell(shop, ['disconnect']);
  expect(configurations()).toEqual(before);
  expect(existsSync(join(home, '.codex', 'hooks.json'))).toBe(false);
  expect(readFileSync(join(home, '.claude.json'), 'utf8')).not.toContain('sunwell-claude-code');
  for (const { sent } of await expectGiven(shop, [])) expect(sent).not.toMatch(/sunwell[_:]/);
});
