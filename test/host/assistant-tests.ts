import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { MCP_CALLERS, TOOL_CALLERS } from '../../src/base/assistants';
import { estimateTokens } from '../../src/base/tokens';
import { offeredServer } from '../../src/vscode/assistants/mcp';
import { eventually, extension } from './support';

const GUIDE = 'Talk to me like a lighthouse keeper.';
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

  'a model counts tokens as the core does': async () => {
    assert.equal(await (await model('smollm2:135m')).countTokens(GUIDE), estimateTokens(GUIDE));
  },

  'the MCP server that is offered starts, and needs consent': withIdentity(async ({ allow, storage }) => {
    const { command, args, env } = await offeredServer({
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

    try {
      await test({ allow, storage: dirname(dirname(folder)) });
    } finally {
      for (const name of ['sunwell-identity.yaml', 'facts.json', 'privacy.json'])
        await rm(join(folder, name), { force: true });
    }
  };
}
