import * as vscode from 'vscode';
import { expect, test, vi } from 'vitest';
import { hostedModel } from '../../src/vscode/picked-model';
import { allow } from '../agents/support';
import { repository } from '../project/repository';
import { machine, temporaryFolder } from '../support/core';

vi.mock('vscode', () => {
  const withFields = (...names) =>
    class {
      constructor(...values) {
        names.forEach((name, index) => (this[name] = values[index]));
      }
    };
  return {
    LanguageModelTextPart: withFields('value'),
    LanguageModelToolCallPart: withFields('callId', 'name', 'input'),
    LanguageModelToolResultPart: withFields('callId', 'content'),
    LanguageModelChatMessage: { User: (user) => ({ user }), Assistant: (assistant) => ({ assistant }) },
    CancellationTokenSource: class {
      dispose() {}
    },
  };
});

async function askWith(capabilities) {
  const call = new vscode.LanguageModelToolCallPart('call-1', 'read_file', { path: 'tax.js' });
  const answers = [[call], [new vscode.LanguageModelTextPart('A fifth.')]];
  const sendRequest = vi.fn(async () => ({ stream: answers.shift(), text: ['No idea.'] }));
  const model = hostedModel({ vendor: 'acme', name: 'Acme', maxInputTokens: 8192, capabilities, sendRequest });
  const { folder } = repository(temporaryFolder(), { 'tax.js': 'const RATE = 0.2;\n' });
  const window = (await machine()).open(folder);
  await allow(window, 'Acme');
  const { reply } = await window.say('What is the rate?', { model });
  return { reply, call, requests: sendRequest.mock.calls };
}

test('a hosted model that can call tools gets each result under the id of its call', async () => {
  const { reply, call, requests } = await askWith({ supportsToolCalling: true });
  expect(reply).toBe('A fifth.');
  expect(requests[1][0].slice(-2)).toEqual([
    { assistant: [call] },
    { user: [{ callId: 'call-1', content: [{ value: expect.stringContaining('1: const RATE = 0.2;') }] }] },
  ]);
});

test('one that cannot is offered none', async () => {
  const { reply, requests } = await askWith(undefined);
  expect(reply).toBe('No idea.');
  expect(requests[0][1]).not.toHaveProperty('tools');
});
