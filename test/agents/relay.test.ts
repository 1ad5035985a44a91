import { expect, test } from 'vitest';
import { filesWith, machine } from '../support/core';
import { tagger } from '../support/dana';
import { allow, BRIEF, call, relayed, revoke } from './support';

const TOOLS = [{ name: 'read_file', description: 'Reads a file.', inputSchema: { type: 'object' } }];
const BLOCK = `<!-- sunwell:begin -->\n## User Interaction Style\n\n${BRIEF}\n\n## Facts\n\n- User's cat is Milo\n<!-- sunwell:end -->`;
const user = (content) => ({ role: 'user', content });
const exchange = (name, input, content) => [
  { role: 'assistant', content: '', toolCalls: [{ id: '1', name, input }] },
  { role: 'tool', content, answers: { id: '1', name } },
];

async function dana() {
  const world = await machine({ tagger, settings: { model: 'chat' } });
  world.ollama.models[0].hasTools = true;
  const window = world.open();
  await window.say('my cat is Milo. keep it short');
  return { ...world, window, sent: () => world.ollama.chats().at(-1) };
}

test.each([
  ['nothing', []],
  ['two system messages', [{ role: 'system', content: 'One.' }, user('Hi'), { role: 'system', content: 'Two.' }]],
  ['a block in the system message', [{ role: 'system', content: `Rules.\n${BLOCK}\nMore.` }]],
  ['two blocks', [user(`<attachment>${BLOCK}</attachment>\n${BLOCK}`)]],
  [
    'a block with CRLF and other letter case',
    [user(`\ufeff${BLOCK.replaceAll('\n', '\r\n').replaceAll('sunwell', 'Sunwell')}`)],
  ],
  ['a file that a tool read', exchange('read_file', {}, BLOCK)],
])('a request that carries %s has the identity once, in one first system message', async (_, carried) => {
  const { window, sent } = await dana();
  await relayed(window, { messages: [...carried, user('Go on')], tools: TOOLS });
  const [first, ...rest] = sent().messages;
  expect(first.role).toBe('system');
  expect(first.content.split(BRIEF)).toHaveLength(2);
  expect(JSON.stringify(rest)).not.toMatch(/"system"|User Interaction Style/);
  expect(JSON.stringify(rest)).not.toContain(BRIEF);
  expect(JSON.stringify(sent()).includes('Milo')).toBe(JSON.stringify(carried).includes('Milo'));
});

test("the result of Sunwell's tool moves to the system message, in the mode that was asked for", async () => {
  const { window, sent } = await dana();
  const input = { mode: 'Code Review' };
  const messages = [
    user('Hi'),
    ...exchange('mcp_sunwell_sunwell_identity', input, await call(window, 'identity', input)),
  ];
  await relayed(window, { messages, tools: TOOLS });
  expect(sent().messages[0].content).toContain('This is a code review.');
  expect(JSON.stringify(sent()).split('This is a code review.')).toHaveLength(2);
});

test('code that only names the markers is left alone, and so is everything with the identity off', async () => {
  const { window, sent } = await dana();
  const code = "const [a, b] = ['<!-- sunwell:begin -->', '<!-- sunwell:end -->'];";
  await relayed(window, { messages: [user(code)] });
  expect(sent().messages[1].content).toBe(code);
  window.settings['identity.enabled'] = false;
  await relayed(window, { messages: [user(BLOCK)] });
  expect(sent().messages).toEqual([user(BLOCK)]);
});

test("Sunwell's own chat has the identity once with a model from the picker", async () => {
  const { window, sent } = await dana();
  await window.say('hello again', { model: 'chat:latest' });
  expect(JSON.stringify(sent()).split('## User Interaction Style')).toHaveLength(2);
});

test('tool calls come back, and nothing is logged or learned', async () => {
  const { window, ollama, storage, sent } = await dana();
  ollama.reply = () => ({ toolCalls: [['read_file', { path: 'a.ts' }]] });
  const { pieces } = await relayed(window, { messages: [user('I use Helix')], tools: TOOLS, mustCallTool: true });
  expect(pieces).toEqual([{ id: expect.any(String), name: 'read_file', input: { path: 'a.ts' } }]);
  expect(sent().tools[0].function.name).toBe('read_file');
  await window.settle();
  expect(filesWith(storage, 'Helix')).toEqual([]);
  ollama.reply = () => 'No.';
  await expect(relayed(window, { tools: TOOLS, mustCallTool: true })).rejects.toThrow('called none');
});

test('a model without tools says so once and answers in text, or refuses if it has to call one', async () => {
  const { window, sent } = await dana();
  const request = { model: 'small', tools: TOOLS };
  const reply = (await relayed(window, request)).pieces.join('');
  expect(reply).toMatch(/cannot call tools[^]*Fine\.$/);
  const messages = [user('Hi'), { role: 'assistant', content: reply }, ...exchange('read_file', {}, 'text')];
  expect((await relayed(window, { ...request, messages })).pieces).toEqual(['Fine.']);
  expect(JSON.stringify(sent())).not.toMatch(/cannot call|"tool/);
  await expect(relayed(window, { ...request, mustCallTool: true })).rejects.toThrow('small:latest cannot call tools');
});

test('a cloud alias gets neither the identity nor any copy until allowed, and none once revoked', async () => {
  const { window, ollama, sent } = await dana();
  const recalled = await call(window, 'recall', { query: 'cat' });
  expect(recalled).toContain('Milo');
  ollama.models[0].remote_host = 'https://cloud.example';
  const messages = [user(BLOCK), user(recalled), ...exchange('mcp_x_sunwell_recall', {}, JSON.stringify(recalled))];
  const told = () => [BRIEF, 'Milo'].filter((text) => JSON.stringify(sent()).includes(text));

  const { destination } = (await relayed(window, { messages })).warnings[0].fix;
  expect(told()).toEqual([]);
  await allow(window, destination);
  expect((await relayed(window, { messages })).warnings).toEqual([]);
  expect(told()).toEqual([BRIEF, 'Milo']);
  await revoke(window, destination);
  await relayed(window, { messages });
  expect(told()).toEqual([]);
});
