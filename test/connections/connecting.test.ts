import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { homeIn } from '../../scripts/setup/home.mjs';
import { createSunwell, parseSettings } from '../../src/app';
import { AGENTS } from '../../src/base/agents';
import { homes } from '../../src/connections/homes';
import { scriptedTagger, temporaryFolder } from '../support/core';

const YES = { leftOut: [], getsPersonalFacts: false };
const THEIRS = { hooks: [{ type: 'command', command: 'echo theirs' }] };
const FILES = {
  '.claude/settings.json': `${JSON.stringify({ hooks: { SessionStart: [THEIRS], UserPromptSubmit: [] } }, null, 4)}\n`,
  '.claude.json': '{"numStartups":3,"mcpServers":{}}',
  '.codex/config.toml': '# Mine.\r\nmodel = "x"\r\n\r\n[mcp_servers.other]\r\ncommand = "y"\r\n',
  '.gemini/settings.json': '\uFEFF{\n\t// Mine.\n\t"ui": { "theme": "x" } // Dark.\n}\n',
};

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Every file and folder, with its mode and content. */
function contentsOf(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => {
    const stats = lstatSync(join(folder, name));
    return [name, [stats.mode, stats.isFile() && readFileSync(join(folder, name), 'latin1')]];
  });
  return Object.fromEntries(entries);
}

/** A home, and an editor whose extension only prints how it was started. Its paths would trip a careless quoting. */
function desk(files = FILES) {
  const home = temporaryFolder();
  for (const [name, value] of Object.entries(homeIn(home))) vi.stubEnv(name, value);
  vi.stubEnv('OLLAMA_HOST', '');
  for (const [name, text] of Object.entries(files)) write(join(home, name), text);
  const root = join(temporaryFolder(), `it's "$HOME" \\ \`x\` é`);
  const [storage, dataFolder, extensions] = ['store', 'data', 'extensions'].map((name) => join(root, name));

  function open({ version = '1.0.0', settings = {}, ...ports } = {}) {
    const installation = join(extensions, `sunwell.sunwell-${version}`);
    const script = 'console.log(JSON.stringify(process.argv.slice(1)))';
    for (const bundle of ['hook.js', 'cli.js']) write(join(installation, 'dist', bundle), script);
    const sunwell = createSunwell(
      {
        storage,
        safetyCopy: { dataFolder, warn: () => {} },
        installation,
        isEditor: true,
        settings: () => parseSettings({ host: '127.0.0.1:9', ...settings }),
        log: () => {},
        ...ports,
      },
      { tagger: scriptedTagger() },
    );
    onTestFinished(() => sunwell.dispose());
    return { ...sunwell, installation };
  }

  const read = (name) => parse(readFileSync(join(home, name), 'utf8').replace('\uFEFF', ''));
  function start(command, args, input = '{}') {
    const { status, stdout, stderr } = spawnSync(command, args, { input, env: { PATH: '/nowhere' }, encoding: 'utf8' });
    expect([status, stderr]).toEqual([0, '']);
    return stdout;
  }
  const runHook = () => start('/bin/sh', ['-c', read('.gemini/settings.json').hooks.BeforeAgent[0].hooks[0].command]);
  function runServer(input) {
    const { command, args } = read('.gemini/settings.json').mcpServers.sunwell;
    return start(command, args, input);
  }
  return { home, root, storage, dataFolder, extensions, open, read, runHook, runServer };
}

const faultsOf = async (sunwell, name) => (await sunwell.agents()).find(({ agent }) => agent === name).faults;

test('an agent is found by the home folder, or by its own variable', async () => {
  const { home } = desk({
    '.claude/x': '',
    'moved/.gemini/x': '',
    '.config/VSCodium/User/workspaceStorage/a/chatSessions/x': '',
  });
  vi.stubEnv('GEMINI_CLI_HOME', join(home, 'moved'));
  vi.stubEnv('CODEX_HOME', join(home, 'absent'));
  expect((await homes()).map(({ folder, isFound }) => [relative(home, folder), isFound])).toEqual([
    ['.claude', true],
    ['absent', false],
    ['moved/.gemini', true],
    ['.config/VSCodium/User', true],
  ]);
  const inProfile = join(home, 'editor/User/profiles/1/globalStorage/sunwell.sunwell');
  expect((await homes(inProfile)).at(-1)).toMatchObject({ folder: join(home, 'editor/User'), isFound: false });
});

describe("an agent's configuration", () => {
  test.each([
    ['in use', FILES],
    ['not there', {}],
  ])('that is %s gets what the preview showed, once, and is as before after a disconnect', async (_, files) => {
    const { home, open, read } = desk(files);
    if (files === FILES) chmodSync(join(home, '.claude/settings.json'), 0o664);
    const before = contentsOf(home);
    const sunwell = open();
    const previews = await Promise.all(AGENTS.map(sunwell.previewConnection));
    expect(contentsOf(home)).toEqual(before);

    for (const agent of AGENTS) await sunwell.connect(agent, YES);
    const connected = contentsOf(home);
    const changed = Object.keys(connected).filter(
      (name) => connected[name][1] && connected[name][1] !== before[name]?.[1],
    );
    const changes = previews.flatMap((preview) => preview.changes);
    expect(changes.map(({ path }) => relative(home, path)).sort()).toEqual(changed.sort());
    const shown = changes.find(({ path }) => path.endsWith('.claude/settings.json')).entries[0];
    expect(read('.claude/settings.json').hooks.SessionStart.at(-1)).toEqual(JSON.parse(shown.value));
    for (const name of Object.keys(before)) expect(connected[name][0]).toBe(before[name][0]);

    for (const agent of AGENTS) await sunwell.connect(agent, YES);
    expect(contentsOf(home)).toEqual(connected);
    expect((await sunwell.previewConnection('codex')).changes).toEqual([]);

    for (const agent of AGENTS) await sunwell.disconnect(agent);
    expect(contentsOf(home)).toEqual(before);
    expect((await sunwell.agents()).filter(({ isConnected }) => isConnected)).toEqual([]);
  });

  test('stays a link, and keeps what the user has added since', async () => {
    const { home, open, read } = desk({ 'dotfiles/claude.json': '{}\n', '.claude/x': '' });
    symlinkSync('../dotfiles/claude.json', join(home, '.claude/settings.json'));
    const sunwell = open();
    await sunwell.connect('claude-code', YES);
    const edited = read('dotfiles/claude.json');
    edited.hooks.SessionStart[0].hooks.push(...THEIRS.hooks);
    writeFileSync(join(home, 'dotfiles/claude.json'), JSON.stringify({ ...edited, model: 'x' }));
    await sunwell.disconnect('claude-code');
    expect(lstatSync(join(home, '.claude/settings.json')).isSymbolicLink()).toBe(true);
    expect(read('dotfiles/claude.json')).toEqual({ hooks: { SessionStart: [THEIRS] }, model: 'x' });
  });

  test.each([
    ['codex', '.codex/config.toml', 'a = 1\nb = ', 'line 2 is not TOML'],
    ['codex', '.codex/config.toml', 'mcp_servers = 1', '"mcp_servers" is not a table'],
    ['claude-code', '.claude.json', '{\n"a": 1\n"b": 2}', 'line 3 is not JSON: comma expected'],
    ['gemini', '.gemini/settings.json', '[]', 'it is not a JSON object'],
    ['gemini', '.gemini/settings.json', '{"hooks": {"BeforeAgent": {}}}', '"hooks.BeforeAgent" is not a list'],
    ['gemini', '.gemini/settings.json', Buffer.from('{"a": "é"}', 'latin1'), 'it is not text in UTF-8'],
  ])('of %s is refused and untouched if %s is %j', async (agent, name, text, cause) => {
    const { home, open } = desk({ [name]: text });
    const before = contentsOf(home);
    const sunwell = open();
    expect((await sunwell.previewConnection(agent)).problem.message).toContain(`${join(home, name)}: ${cause}`);
    await expect(sunwell.connect(agent, YES)).rejects.toThrow(cause);
    expect(contentsOf(home)).toEqual(before);
    expect((await sunwell.agents()).some(({ isConnected }) => isConnected)).toBe(false);
  });

  test("keeps a server of the user's own that has Sunwell's name", async () => {
    const own = { mcpServers: { sunwell: { command: 'sunwell', args: ['mcp'] } } };
    const { open, read } = desk({ '.gemini/settings.json': JSON.stringify(own) });
    const sunwell = open();
    expect((await sunwell.previewConnection('gemini')).notes.join()).toContain('stays as it is');
    expect((await sunwell.connect('gemini', YES)).faults).toEqual([]);
    await sunwell.disconnect('gemini');
    expect(read('.gemini/settings.json')).toEqual(own);
  });

  test('is found again by a disconnect that lacks the variable', async () => {
    const { home, open } = desk({ 'moved/x': '' });
    vi.stubEnv('CLAUDE_CONFIG_DIR', join(home, 'moved'));
    const sunwell = open();
    await sunwell.connect('claude-code', YES);
    expect(readdirSync(join(home, 'moved')).sort()).toEqual(['.claude.json', 'settings.json', 'x']);
    vi.stubEnv('CLAUDE_CONFIG_DIR', '');
    await sunwell.disconnect('claude-code');
    expect(readdirSync(join(home, 'moved'))).toEqual(['x']);
  });

  test('has the hooks of one store only, which the other leaves alone', async () => {
    const { root, open, runHook, read } = desk();
    const [first, second] = [open(), open({ storage: join(root, 'second'), safetyCopy: undefined })];
    await first.connect('gemini', YES);
    expect((await second.previewConnection('gemini')).changes[0].entries[0].verb).toBe('replace');
    await second.connect('gemini', YES);
    expect(read('.gemini/settings.json').hooks.BeforeAgent).toHaveLength(1);
    expect(await faultsOf(first, 'gemini')).toMatchObject([{ kind: 'not-installed' }]);
    await first.disconnect('gemini');
    expect(JSON.parse(runHook())).toContain(join(root, 'second'));
  });

  test('is cleaned also when the store is damaged, and a damaged one is left a hook that does nothing', async () => {
    const { home, storage, open, runHook } = desk();
    const sunwell = open();
    for (const agent of ['gemini', 'codex']) await sunwell.connect(agent, YES);
    const path = join(home, '.gemini/settings.json');
    writeFileSync(path, `${readFileSync(path, 'utf8')}}`);
    await expect(sunwell.disconnect('gemini')).rejects.toThrow(/still there.*is not JSON.*disconnect gemini/);
    expect(runHook()).toBe('');

    writeFileSync(join(storage, 'users.json'), '{');
    await expect(sunwell.disconnect('codex')).rejects.toThrow('users.json');
    expect(readFileSync(join(home, '.codex/config.toml'), 'utf8')).toBe(FILES['.codex/config.toml']);
  });
});

describe('the launcher', () => {
  test('runs with the storage, host and models in force, without the login and with nothing on PATH', async () => {
    const { storage, open, runHook, runServer } = desk();
    const sunwell = open({ settings: { host: 'http://me:secret@127.0.0.1:9', model: 'a', embeddingModel: "it's" } });
    await sunwell.connect('gemini', YES);
    const common = ['--agent', 'gemini', '--storage', storage, '--host', 'http://127.0.0.1:9'];
    const bundle = (name) => join(sunwell.installation, 'dist', name);
    expect(JSON.parse(runHook())).toEqual([bundle('hook.js'), ...common, '--embedding-model', "it's"]);
    expect(JSON.parse(runServer())).toEqual([
      bundle('cli.js'),
      'mcp',
      ...common,
      '--model',
      'a',
      '--embedding-model',
      "it's",
    ]);
  });

  test("follows an update and the editor's settings, with no change to the agent's files", async () => {
    const { home, open, runHook } = desk();
    const old = open();
    await old.connect('gemini', YES);
    const before = contentsOf(home);
    const updated = open({ version: '1.1.0', settings: { embeddingModel: 'new' } });
    rmSync(old.installation, { recursive: true });
    expect(JSON.parse(runHook())[0]).toContain('sunwell-1.1.0');
    await updated.repointAgents();
    expect(JSON.parse(runHook()).slice(-2)).toEqual(['--embedding-model', 'new']);
    expect(await faultsOf(updated, 'gemini')).toEqual([]);
    expect(contentsOf(home)).toEqual(before);
  });

  test("keeps a command line's flags when the editor starts", async () => {
    const { open, runHook } = desk();
    await open({ isEditor: false, settings: { embeddingModel: 'given' } }).connect('gemini', YES);
    await open({ version: '1.1.0' }).repointAgents();
    expect(JSON.parse(runHook())).toEqual(expect.arrayContaining([expect.stringContaining('sunwell-1.1.0'), 'given']));
  });

  test('is silent from the moment of an uninstall, and its server offers nothing', async () => {
    const { extensions, dataFolder, open, runHook, runServer } = desk();
    await open().connect('gemini', YES);
    writeFileSync(join(extensions, '.obsolete'), '{"sunwell.sunwell-1.0.0":true}');
    expect(runHook()).toBe('');
    rmSync(extensions, { recursive: true });
    expect(runHook()).toBe('');
    expect(JSON.parse(runServer('{"jsonrpc":"2.0","id":7,"method":"tools/list"}\n'))).toEqual({
      jsonrpc: '2.0',
      id: 7,
      result: { tools: [] },
    });
    rmSync(dataFolder, { recursive: true });
    expect(runHook()).toBe('');
  });
});

test('the health of a connection names what is in the way', async () => {
  const { home, open, read } = desk();
  const sunwell = open();
  for (const agent of AGENTS) await sunwell.connect(agent, YES);
  expect((await sunwell.agents()).map(({ faults }) => faults[0]?.kind)).toEqual([
    undefined,
    'awaits-approval',
    undefined,
    undefined,
  ]);

  write(
    join(home, '.claude/settings.json'),
    JSON.stringify({ ...read('.claude/settings.json'), disableAllHooks: true }),
  );
  write(join(home, '.codex/hooks.json'), '{');
  write(join(home, '.gemini/settings.json'), '{}');
  expect((await sunwell.agents()).map(({ faults }) => faults[0]?.kind)).toEqual([
    'hooks-off',
    'unreadable',
    'not-installed',
    undefined,
  ]);
  expect((await sunwell.connect('gemini', YES)).faults).toEqual([]);
  rmSync(sunwell.installation, { recursive: true });
  expect((await faultsOf(sunwell, 'copilot'))[0].message).toContain('hook.js, which is gone');
});

test('the hooks stay while any user is connected, and go when the last is erased or removed', async () => {
  const { home, open, runHook } = desk();
  const before = contentsOf(home);
  const sunwell = open();
  for (const agent of ['gemini', 'codex']) await sunwell.connect(agent, YES);
  await sunwell.runCommand('/user Kim');
  for (const agent of ['gemini', 'codex']) await sunwell.connect(agent, YES);
  expect((await sunwell.disconnect('codex')).notes).toEqual(['Its hooks stay for default, and give nothing of yours.']);

  await sunwell.runCommand('/user default');
  await sunwell.runCommand('/erase confirm');
  expect((await sunwell.agents()).some(({ isConnected }) => isConnected)).toBe(false);
  expect(existsSync(join(home, '.codex/hooks.json'))).toBe(false);
  expect(runHook()).not.toBe('');
  await sunwell.runCommand('/user --remove Kim --confirm');
  expect(contentsOf(home)).toEqual(before);
});
