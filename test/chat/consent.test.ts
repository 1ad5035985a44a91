import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/core';
import { FISH, tagger } from '../support/dana';

const CLOUD = { name: 'helper:latest', parameters: 7e9, remote_host: 'https://cloud.example' };
const LEARNED = /Milo|Dana|brief|abbreviate/;
const allow = (window, { fix }) => window.fix(fix, () => {}, new AbortController().signal);

function hostedModel() {
  const prompts = [];
  async function* stream(messages) {
    prompts.push(JSON.stringify(messages));
    yield prompts.at(-1).includes('Milo') ? 'It is Milo.' : 'No idea.';
  }
  return { name: 'hosted', destination: { id: 'Copilot', isLocal: false }, contextTokens: 8192, stream, prompts };
}

test('a hosted model gets nothing learned and no history of others until allowed, and none once revoked', async () => {
  const { open } = await machine({ tagger });
  const [window, other] = [open(), open('/other')];
  await window.say("I'm Dana, my cat is Milo. keep it short, never abbreviate names");
  const model = hostedModel();
  const ask = () => window.say('what is my cat called?', { model });

  const { warnings } = await ask();
  await ask();
  expect(model.prompts.join()).not.toMatch(LEARNED);
  expect(model.prompts[1]).toContain('No idea.');
  expect(warnings).toMatchObject([{ kind: 'consent', fix: { destination: 'Copilot' } }]);

  await allow(window, warnings[0]);
  expect(await ask()).toMatchObject({ reply: 'It is Milo.', warnings: [], system: expect.stringMatching(/brief/) });

  await other.act({ type: 'revoke', destination: 'Copilot' });
  await ask();
  expect(model.prompts.at(-1)).not.toMatch(LEARNED);
});

test('consent for one destination is none for another, and unreadable consent is none at all', async () => {
  const { open, file } = await machine({ tagger });
  const window = open();
  await window.say('my cat is Milo');
  const model = hostedModel();
  const ask = (id) =>
    window.say('what is my cat called?', { model: { ...model, destination: { id, isLocal: false } } });
  await allow(window, (await ask('Copilot')).warnings[0]);
  expect((await ask('Another')).reply).toBe('No idea.');
  writeFileSync(file('privacy.json'), '{"version": 1, "consents": ["Copilot"]');
  expect((await ask('Copilot')).reply).toBe('No idea.');
  expect((await window.sidebar()).health.state).toBe('paused');
});

test('a name that is pointed at the cloud between two turns gets nothing learned', async () => {
  const { open, ollama } = await machine({ tagger, settings: { model: 'chat' } });
  const window = open();
  await window.say('my cat is Milo');
  Object.assign(ollama.models[0], { remote_host: CLOUD.remote_host });
  const { evidence } = await window.say('what is my cat called?');
  expect(evidence.destination.isLocal).toBe(false);
  expect(JSON.stringify(ollama.chats().at(-1))).not.toMatch(LEARNED);
});

test('learning and embedding on a cloud alias wait for consent', async () => {
  const { open, ollama } = await machine({ tagger, settings: { extractionModel: 'helper' } });
  ollama.models.push(CLOUD);
  Object.assign(ollama.models[2], { remote_host: CLOUD.remote_host });
  const window = open();
  await window.say('/remember my cat is Milo');
  await window.say('I use fish');
  const sentToCloud = () => ollama.requests.filter(({ path, body }) => path === '/api/embed' || body?.format);
  expect(sentToCloud()).toEqual([]);
  const { health } = await window.sidebar();
  expect(health).toMatchObject({ state: 'blocked', pending: 1 });

  await allow(window, health.problems[0]);
  await window.settle();
  expect(await window.facts()).toContain(FISH);
  expect((await window.sidebar()).health.summary).toBe('Learning on Ollama cloud at https://cloud.example');
});
