import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Ollamas } from '../../src/models/catalogue';
import { parseSettings } from '../../src/app';
import { allow, NEVER, relayed, revoke } from '../agents/support';
import { repository } from '../project/repository';
import { machine, temporaryFolder } from '../support/core';

const TOKEN = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;
const REMOTE = { remote_host: 'https://cloud.example' };
const CLOUD = 'Ollama cloud at https://cloud.example';

async function withCloudModels() {
  const setup = await machine({ settings: { model: 'chat:latest' } });
  setup.ollama.models = setup.ollama.models.map((model) => ({ ...model, ...REMOTE, hasTools: true }));
  return { ...setup, sent: () => JSON.stringify(setup.ollama.requests) };
}

test.each([false, true])('a cloud model gets no token from anywhere (consent: %s)', async (hasConsent) => {
  const { open, storage, sent } = await withCloudModels();
  const { folder } = repository(temporaryFolder(), { 'ci.ts': `const a = 1;\nuse('${TOKEN}');\nconst b = 2;\n` });
  writeFileSync(join(storage, 'SOUL.md'), `# Soul\n\nBe kind, and deploy with ${TOKEN}.\n`);
  const window = open(folder);
  if (hasConsent) await allow(window, CLOUD);
  const attachments = [{ label: `Output of login ${TOKEN}`, text: `denied: ${TOKEN}` }];
  const { prompt } = await window.say(`why is ${TOKEN} refused?`, { attachments });
  await window.say('and now?');
  expect((await window.say('/review ci.ts')).reply).toContain('Reviewed 1 of 1');
  expect(prompt).toContain('why is [secret] refused?');
  expect(sent()).toContain('deploy with [secret]');
  expect(sent()).not.toContain(TOKEN);
});

test("another vendor's model gets no token, and a local one gets the message as typed", async () => {
  const window = (await machine()).open();
  let received;
  async function* stream(messages) {
    received = JSON.stringify(messages);
    yield 'Fine.';
  }
  const model = { name: 'hosted', destination: { id: 'Copilot', isLocal: false }, contextTokens: 8192, stream };
  await window.say(`why is ${TOKEN} refused?`, { model });
  expect(received).toContain('why is [secret] refused?');
  expect((await window.say(`why is ${TOKEN} refused?`)).prompt).toContain(TOKEN);
});

test("another assistant's chat loses its secrets in turns, calls and results", async () => {
  const { open, ollama, sent } = await withCloudModels();
  const call = { id: '1', name: 'login', input: { user: 'dana', password: 'swordfish', flags: [TOKEN, 3] } };
  const messages = [
    { role: 'user', content: 'my password is marzipan' },
    { role: 'assistant', content: 'Trying marzipan.', toolCalls: [call] },
    { role: 'tool', content: `GH=${TOKEN}`, answers: call },
  ];
  await relayed(open(), { messages });
  expect(sent()).not.toMatch(/marzipan|swordfish|ghp_/);
  expect(ollama.chats()[0].messages[1].tool_calls[0].function.arguments).toEqual({
    user: 'dana',
    password: '[secret]',
    flags: ['[secret]', 3],
  });
});

test('what is embedded or asked remotely has no token', async () => {
  const { ollama, sent } = await withCloudModels();
  const settings = { host: ollama.host, extractionModel: 'small:latest', embeddingModel: 'all-minilm:latest' };
  const catalogue = await new Ollamas(() => parseSettings(settings)).catalogue(NEVER);
  await catalogue.embedder().embed([`embed ${TOKEN}`], NEVER);
  await catalogue.generator().ask({ messages: [{ role: 'user', content: `ask ${TOKEN}` }], maxTokens: 5 }, NEVER);
  expect(sent()).toMatch(/embed \[secret\].*ask \[secret\]/);
  expect(sent()).not.toContain(TOKEN);
});

test('a remote model has file tools only while it has consent', async () => {
  const { open, ollama } = await withCloudModels();
  const window = open(repository(temporaryFolder(), { 'a.ts': 'one\n' }).folder);
  const hasTools = async () => (await window.say('what is in a.ts?'), ollama.chats().at(-1).tools !== undefined);
  expect(await hasTools()).toBe(false);
  await allow(window, CLOUD);
  expect(await hasTools()).toBe(true);
  await revoke(window, CLOUD);
  expect(await hasTools()).toBe(false);
});
