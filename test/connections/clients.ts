// The real Claude Code, Codex and Gemini CLI, in a home of their own, with a mock for their models.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text as textOf } from 'node:stream/consumers';
import which from 'which';
import { CLIENTS } from '../../scripts/setup/clients.mjs';
import { cachePath } from '../../scripts/setup/paths.mjs';

export const NAMES = Object.keys(CLIENTS);
export const REPLY = 'Understood, says the mock.';

const usage = { input_tokens: 1, output_tokens: 1 };
const STREAMS = {
  '/v1/messages': [
    { type: 'message_start', message: { id: 'm', role: 'assistant', model: 'mock', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: REPLY } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ],
  '/v1/responses': [
    {
      type: 'response.output_item.done',
      item: { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: REPLY }] },
    },
    { type: 'response.completed', response: { id: 'r' } },
  ],
  ':streamGenerateContent': [
    { candidates: [{ content: { role: 'model', parts: [{ text: REPLY }] }, finishReason: 'STOP' }] },
  ],
};

/** It is also the clients' proxy, and passes nothing on: they reach no other host. */
async function mockModels() {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const body = await textOf(request).catch(() => '');
    const events = Object.entries(STREAMS).find(([end]) => request.url.split('?')[0].endsWith(end))?.[1];
    if (!events) return void response.writeHead(404).end();
    bodies.push(body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events)
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => (server.closeAllConnections(), void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, bodies, stop };
}

const CONFIGURATIONS = {
  '.claude/settings.json': '{\n  "includeCoAuthoredBy": false\n}\n',
  '.codex/config.toml': [
    '# A comment of the user.',
    'model = "mock"',
    'model_provider = "mock"',
    'check_for_update_on_startup = false',
    'analytics.enabled = false',
    'features = { plugins = false, apps = false }',
    '',
  ].join('\n'),
  '.gemini/settings.json': [
    '{',
    '\t// A comment of the user.',
    '\t"security": { "auth": { "selectedType": "gemini-api-key" } },',
    '\t"privacy": { "usageStatisticsEnabled": false },',
    '\t"general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false }',
    '}',
    '',
  ].join('\n'),
};
export const CONFIGURATION_FILES = Object.keys(CONFIGURATIONS);

/** Left to themselves, the clients send a first request without an MCP server that is slow to start. */
const MCP_WAIT_MS = '60000';

const provider = (url) => ['-c', `model_providers.mock={name="mock",base_url="${url}/v1",env_key="KEY"}`];
const ARGUMENTS = {
  'claude-code': () => ['-p'],
  codex: (url) => ['exec', ...provider(url), '-c', `mcp_optional_startup_grace_ms=${MCP_WAIT_MS}`],
  gemini: () => ['-m', 'gemini-2.5-flash', '-p'],
};

export function clientsIn(home) {
  for (const [file, text] of Object.entries(CONFIGURATIONS)) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), text);
  }
  // Neither `sunwell` nor `node` is on this PATH.
  const bin = join(home, 'bin');
  mkdirSync(bin);
  for (const program of ['sh', 'bash', 'git']) symlinkSync(which.sync(program), join(bin, program));

  function start(name, words, cwd, url) {
    const env = {
      HOME: home,
      PATH: bin,
      TMPDIR: home,
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: '127.0.0.1',
      NODE_COMPILE_CACHE: cachePath('compiled'),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'none',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: MCP_WAIT_MS,
      KEY: 'none',
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'none',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    };
    const [program, ...script] = CLIENTS[name];
    return spawn(program, [...script, ...words], { cwd, env });
  }

  /** One chat of one prompt. `sent` is all that the client sent to its model. Rejects unless it shows the reply. */
  async function ask(name, folder, prompt) {
    const mock = await mockModels();
    const child = start(name, [...ARGUMENTS[name](mock.url), prompt], folder, mock.url);
    child.stdin.end();
    const [stdout, stderr, [code]] = await Promise.all([
      textOf(child.stdout),
      textOf(child.stderr),
      once(child, 'close'),
    ]);
    mock.stop();
    if (code !== 0 || !stdout.includes(REPLY)) throw new Error(`${name} ended with ${code}:\n${stdout}\n${stderr}`);
    return { name, sent: mock.bodies.join('\n'), shown: stdout + stderr };
  }

  /** What the user does in Codex's /hooks, with the keys and hashes that Codex itself gives. Returns what it wrote. */
  async function approveHooksInCodex() {
    const mock = await mockModels();
    const child = start('codex', ['app-server', ...provider(mock.url)], home, mock.url);
    const requests = [
      { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
      { method: 'initialized' },
      { id: 2, method: 'hooks/list', params: { cwds: [home] } },
    ];
    child.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
    let hooks = [];
    for await (const line of createInterface({ input: child.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id !== 2) continue;
      ({ hooks } = result.data[0]);
      child.stdin.end();
    }
    mock.stop();
    const tables = hooks.map(
      ({ key, currentHash }) => `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
    );
    appendFileSync(join(home, '.codex', 'config.toml'), tables.join(''));
    return tables.join('');
  }

  return {
    ask,
    approveHooksInCodex,
    askAll: (folder, prompt) => Promise.all(NAMES.map((name) => ask(name, folder, prompt))),
  };
}
