import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { MCP_CALLERS, TOOL_CALLERS } from '../../src/base/assistants';
import { estimateTokens } from '../../src/base/tokens';
import { offeredServer } from '../../src/vscode/assistants/mcp';
import { scriptedOllama } from '../support/scripted-ollama';
import { eventually, extension, joined } from './support';

const GUIDE = 'Talk to me like a lighthouse keeper.';
const { User, Assistant } = vscode.LanguageModelChatMessage;
const model = (id) => eventually(id, async () => (await vscode.lm.selectChatModels({ vendor: 'sunwell', id }))[0]);
const invoke = async (name, input) =>
  (await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined })).content;
const text = (parts) => parts.map(({ value }) => value).join('');

/** What other assistants see of the activated extension. */
export const assistantTests = {
  'the tools answer only while they have consent': withIdentity(async ({ allow }) => {
    const both = async () =>
      text([...(await invoke('sunwell_identity', {})), ...(await invoke('sunwell_recall', { query: 'my cat' }))]);
    assert.doesNotMatch(await both(), /lighthouse|Milo/);
    await allow(TOOL_CALLERS);
    assert.match(await both(), /lighthouse[^]*Milo/);
    await allow();
    assert.match(await both(), /^Sunwell shares nothing(?![^]*(?:lighthouse|Milo))/);
  }),

  'a model calls a tool, reads its result, and has the identity once': withIdentity(async ({ allow, ollama }) => {
    await allow(TOOL_CALLERS);
    const agent = await model('agent:latest');
    const tools = vscode.lm.tools.filter(({ name }) => name.startsWith('sunwell_'));
    assert.equal(tools.length, 2);
    ollama.reply = () => ({ toolCalls: [['sunwell_identity', { mode: 'general' }]] });
    const calls = [];
    for await (const part of (await agent.sendRequest([User('Hello')], { tools })).stream) calls.push(part);
    assert.deepEqual(calls[0].input, { mode: 'general' });

    ollama.reply = () => 'Ahoy.';
    const result = new vscode.LanguageModelToolResultPart(calls[0].callId, await invoke(calls[0].name, calls[0].input));
    const response = await agent.sendRequest([User('Hello'), Assistant(calls), User([result])], { tools });
    assert.equal(await joined(response.text), 'Ahoy.');
    const { messages } = ollama.chats().at(-1);
    assert.deepEqual(
      messages.map(({ role, content }) => [role, content.split(GUIDE).length - 1]),
      [
        ['system', 1],
        ['user', 0],
        ['assistant', 0],
        ['tool', 0],
      ],
    );
    assert.equal(messages[3].tool_name, 'sunwell_identity');
    assert.equal(await agent.countTokens(GUIDE), estimateTokens(GUIDE));
  }),

  'the MCP server that is offered starts, and needs consent': withIdentity(async ({ allow, storage }) => {
    const { command, args, env } = offeredServer({
      extension: extension(),
      globalStorageUri: vscode.Uri.file(storage),
      asAbsolutePath: (path) => join(extension().extensionPath, path),
    });
    async function identity() {
      const server = spawn(command, args, { env: { ...process.env, ...env } });
      const params = { name: 'sunwell_identity', arguments: {} };
      server.stdin.end(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
      return JSON.parse(await textOf(server.stdout)).result.content[0].text;
    }
    assert.match(await identity(), /^Sunwell shares nothing/);
    await allow(MCP_CALLERS);
    assert.match(await identity(), /lighthouse/);
  }),
};

let scripted;

/** For the rest of the suite: of two writes to the settings in a row, code-server can lose the second. */
async function useScriptedOllama() {
  const ollama = await scriptedOllama();
  ollama.models.push({ name: 'agent:latest', parameters: 3e9, hasTools: true });
  await eventually('the scripted host', async () => {
    const settings = vscode.workspace.getConfiguration('sunwell');
    if (settings.get('host') !== ollama.host) await settings.update('host', ollama.host, true);
    return (await vscode.lm.selectChatModels({ vendor: 'sunwell', id: 'agent:latest' })).length;
  });
  return ollama;
}

function withIdentity(test) {
  return async () => {
    await vscode.commands.executeCommand('sunwell.editIdentity');
    const folder = dirname(vscode.window.activeTextEditor!.document.fileName);
    const save = (name, content) => writeFile(join(folder, name), JSON.stringify({ version: 1, ...content }));
    const allow = (...consents) => save('privacy.json', { isPaused: false, consents });
    const mentions = [{ turn: 'turn', session: 'chat', at: new Date().toISOString(), quote: 'my cat is Milo' }];
    await save('sunwell-identity.yaml', { identity: { prompt: GUIDE } });
    await save('facts.json', {
      items: [{ id: 'cat', text: "User's cat is Milo", topic: 'pet', mentions }],
      erased: [],
    });

    const ollama = await (scripted ??= useScriptedOllama());
    try {
      await test({ allow, ollama, storage: dirname(dirname(folder)) });
    } finally {
      for (const name of ['sunwell-identity.yaml', 'facts.json', 'privacy.json'])
        await rm(join(folder, name), { force: true });
    }
  };
}
