import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { MCP_CALLERS, NEEDS_CONSENT_VARIABLE, WORKSPACE_VARIABLE } from '../../src/base/assistants';
import { repository, RULE, withAgents } from '../hook/support';
import { machine, temporaryFolder } from '../support/core';
import { tagger } from '../support/dana';
import { allow, BRIEF, revoke } from './support';

const CLI = resolve('dist/cli.js');

/** The SDK's client on the built command line, beside a window that is open on the same store. */
async function connected(variables = () => ({})) {
  const { open, storage, ollama } = await machine({ tagger });
  const folder = temporaryFolder();
  const window = open(folder);
  // Before the server starts, which could otherwise take the lease and learn it a moment later.
  await window.say('my cat is Milo. we use Postgres. keep it short');
  const client = new Client({ name: 'test agent', version: '1' });
  const args = [CLI, 'mcp', '--storage', storage, '--host', ollama.host];
  const env = variables(folder);
  const cwd = env[WORKSPACE_VARIABLE] ? temporaryFolder() : folder;
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd }));
  onTestFinished(() => client.close());
  async function call(tool, input = {}) {
    const { content, isError } = await client.callTool({ name: `sunwell_${tool}`, arguments: input });
    return (isError ? 'Error: ' : '') + content[0].text;
  }
  return { window, client, call };
}

test('started by hand, it lists and serves its tools, and follows the open window', async () => {
  const { window, client, call } = await connected();
  expect((await client.listTools()).tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['sunwell_identity', true],
    ['sunwell_recall', true],
    ['sunwell_search', true],
    ['sunwell_brief', true],
    ['sunwell_propose_memory', false],
  ]);
  expect(await call('identity')).toContain(BRIEF);
  expect(await call('identity', { mode: 'brainstorm' })).toContain('This is a brainstorm.');
  expect(await call('recall', { query: 'cat' })).toContain('Milo');
  expect(await call('recall', { query: 'cat', limit: null })).toContain('Milo');
  expect(await call('identity', { mode: null })).toContain(BRIEF);
  expect(await call('recall', { query: 7 })).toMatch(/^Error: .*query/s);
  await window.say('we use Postgres');
  expect(await call('recall', { query: 'Postgres' })).toContain('Postgres');

  await call('propose_memory', { text: 'User deploys with Nomad' });
  expect((await window.sidebar()).inbox).toMatchObject([{ proposedBy: 'test agent', quote: '' }]);
  expect((await window.facts()).join()).not.toContain('Nomad');
  await window.runCommand('/identity pause');
  expect(await call('propose_memory', { text: 'User likes tea' })).toMatch(/^Error: .*paused/);
  await window.runCommand('/isolate on');
  expect(await call('recall', { query: 'cat' })).not.toContain('Milo');
});

test('as VS Code starts it, it checks consent at each call', async () => {
  const { window, call } = await connected((folder) => ({
    [NEEDS_CONSENT_VARIABLE]: '1',
    [WORKSPACE_VARIABLE]: pathToFileURL(folder).href,
  }));
  const recall = () => call('recall', { query: 'Postgres' });
  expect(await recall()).toMatch(/^Error: Sunwell shares nothing/);
  await allow(window, MCP_CALLERS);
  expect(await recall()).toContain('Postgres');
  await revoke(window, MCP_CALLERS);
  expect(await recall()).toMatch(/^Error: Sunwell shares nothing/);
});

test('it answers a script that closes its input at once, and then ends', () => {
  const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'sunwell_identity', arguments: {} } };
  const { stdout, status } = spawnSync(process.execPath, [CLI, 'mcp', '--storage', temporaryFolder()], {
    input: `${JSON.stringify(request)}\r\n`,
  });
  expect(JSON.parse(stdout).result.content[0].text).toMatch(/^Nothing is known/);
  expect(status).toBe(0);
});

test('the other commands do not load the SDK', () => {
  expect(readFileSync(resolve('dist/mcp-server.js'), 'utf8')).toContain('notifications/roots/list_changed');
  expect(readFileSync(CLI, 'utf8')).not.toContain('notifications/roots/list_changed');
});

test("it has instructions, follows the client's roots, and serves the brief that a connected agent may have", async () => {
  const { window, storage, ollama, project, connect } = await withAgents();
  await window.say(`${RULE}. I live in Oslo`);
  let roots = [project];
  const client = new Client({ name: 'test agent', version: '1' }, { capabilities: { roots: { listChanged: true } } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
  }));
  const args = [CLI, 'mcp', '--agent', 'claude-code', '--storage', storage, '--host', ollama.host];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: temporaryFolder() }));
  onTestFinished(() => client.close());
  async function briefIn(...folders) {
    roots = folders;
    await client.sendRootsListChanged();
    return (await client.callTool({ name: 'sunwell_brief', arguments: {} })).content[0].text;
  }

  expect(client.getInstructions()).toContain('sunwell_brief');
  expect((await client.readResource({ uri: 'sunwell://brief' })).contents[0].text).toMatch(
    /^(?![^]*Oslo)[^]*abbreviate/,
  );
  const other = repository();
  expect(await briefIn(other)).toMatch(/^No rule/);
  expect(await briefIn(project, other)).toContain('abbreviate');
  await connect('claude-code', { leftOut: [other] });
  expect(await briefIn(project, other)).toMatch(/^Sunwell shares nothing/);
});
