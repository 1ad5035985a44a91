import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { asData } from '../../src/base/chat';
import { call } from '../agents/support';
import { repository } from '../project/repository';
import { machine, scriptedTagger, temporaryFolder } from '../support/core';
import { saved } from '../transfer/support';
import { DELIMITERS, HOSTILE, HOSTILE_NAME, MARKUP } from './hostile';

const delimitersIn = (text) => DELIMITERS.filter((delimiter) => text.includes(delimiter));

/** Less Sunwell's own blocks, each of which opens with a line that it wrote and ends at the first closing tag. */
const unwrapped = (content) =>
  content.replace(/^<(agenda|memory|attached)>\n.*(?:helps|instructions\)):\n([^]*?)<\/\1>/gm, '$2');

/** What a Markdown renderer would make active. */
const activeIn = (markdown) => new MarkdownIt({ html: true }).render(markdown).match(/<(?:a|img|s|think)\b.*?>/g) ?? [];

test('no prompt of a chat, a tool, a review or learning takes its structure from the text in it', async () => {
  const said = `I named my ${HOSTILE.slice(0, 200).replaceAll('.', '')}`;
  const { open, ollama } = await machine({ tagger: scriptedTagger({ spans: { [said]: { topic: 'pet' } } }) });
  ollama.models[0].hasTools = true;
  const { folder, write } = repository(temporaryFolder(), { [HOSTILE_NAME]: 'old\n' });
  write({ [HOSTILE_NAME]: `${DELIMITERS.join('\n')}\n${HOSTILE}\n` });
  const window = open(folder);
  await window.importFile(saved('facts.txt', HOSTILE));
  await window.act({ type: 'edit-guide', text: `guide ${HOSTILE}` });
  await window.say(`/goal ${HOSTILE}`);
  ollama.reply = () => `reply ${HOSTILE}`;
  await window.say(said);
  const toolCalls = [
    ['git_diff', {}],
    ['read_file', { path: '.' }],
    ['search', { query: 'zebra' }],
  ];
  ollama.reply = ({ messages }) => (messages.at(-1).role === 'tool' ? 'Fine.' : { toolCalls });
  const { prompt } = await window.say('And the zebra?', { attachments: [{ label: HOSTILE_NAME, text: HOSTILE }] });
  ollama.reply = () => `Line 1: ${MARKUP}`;
  const review = await window.say('/review changes');

  for (const lead of ['guide', 'reply', 'this chat:', '-']) expect(prompt).toContain(`${lead} zebra`);
  expect(JSON.stringify(ollama.questions())).toContain('zebra');
  expect(review.reply).toContain('Reviewed 1 of 1');
  const messages = ollama.requests.flatMap(({ body }) => (body?.options?.num_predict > 1 ? body.messages : []));
  expect(messages.filter(({ role }) => role === 'tool')).toHaveLength(3);
  for (const { content } of messages) {
    expect(delimitersIn(unwrapped(content)), content).toEqual([]);
    expect(unwrapped(content)).not.toContain('<attached>');
  }
  expect(activeIn(review.reply)).toEqual([]);
});

test('however delimiters are cut and joined, none is left, and only invisible breaks are added', () => {
  const halves = DELIMITERS.flatMap((delimiter) => [delimiter, delimiter.slice(0, 3), delimiter.slice(3)]);
  const text = fc.array(fc.constantFrom(...halves, '<', '|', '[', ' ', '\n', 'include ')).map((all) => all.join(''));
  const property = fc.property(text, (given) => {
    expect(delimitersIn(asData(given))).toEqual([]);
    expect(asData(given).replaceAll('\u200b', '')).toBe(given);
  });
  fc.assert(property, { seed: 9, numRuns: 500 });
});

test.each(['Vec<S>', 'a <|> b', 'x |> f <| y', 'list[inst]', '<section>'])('the code %j is left alone', (code) =>
  expect(asData(code)).toBe(code),
);

test("a tool's result holds no delimiter of a fact, a guide or a proposal", async () => {
  const window = (await machine()).open();
  await window.importFile(saved('facts.txt', HOSTILE));
  await window.act({ type: 'edit-guide', text: HOSTILE });
  const results = [
    await call(window, 'recall', { query: HOSTILE }),
    await call(window, 'identity'),
    await call(window, 'propose_memory', { text: `new ${HOSTILE}` }),
  ];
  for (const result of results) expect([result.includes('zebra'), delimitersIn(result)]).toEqual([true, []]);
});

test('in an instruction file, a fact or a guide is no link, image, tag, token or file reference', async () => {
  const window = (await machine()).open(temporaryFolder());
  const escaped = String.raw`[a\]\(b) \<img src=x> \\<img src=x> [c]\\(d)`;
  await window.importFile(saved('facts.txt', [HOSTILE, escaped, '[x]: command:quit', '<img src=x> [x]'].join('\n')));
  await window.act({ type: 'edit-guide', text: MARKUP });
  const ids = (await window.instructionChoices('AGENTS.md')).facts.map(({ id }) => id);
  const { after } = await window.planInstructions('AGENTS.md', ids);
  expect([activeIn(after), delimitersIn(after), after.includes('#file:')]).toEqual([[], [], false]);
  const shown = new MarkdownIt({ html: true }).render(after).replaceAll('&lt;', '<').replaceAll('&gt;', '>');
  expect(shown.replaceAll('\u200b', '')).toContain(HOSTILE);
});
