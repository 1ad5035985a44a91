import fc from 'fast-check';
import { stringify } from 'yaml';
import { describe, expect, test } from 'vitest';
import { readIdentityYaml } from '../../src/transfer/identity-yaml';
import { readChat } from '../../src/transfer/chat-formats';
import { readFactList } from '../../src/transfer/fact-list';
import { redact, REDACTED } from '../../src/base/redaction';
import { oneLine } from '../../src/base/text';
import { ownProse, unquoted } from '../../src/archive/own-prose';
import { machine } from '../support/core';
import { exported, sample, saved } from '../transfer/support';

const check = (property, numRuns = 200) => fc.assert(property, { seed: 9, numRuns });
const joined = (pieces, joint, maxLength = 12) =>
  fc.array(pieces, { minLength: 1, maxLength }).map((all) => all.join(joint));

const PIECES = [
  '```',
  '~~~',
  '"',
  "'",
  '“',
  '`',
  '\n',
  '\n\n',
  '> ',
  '# ',
  ': ',
  '<a>',
  '</a>',
  '/*',
  '*/',
  '{',
  '    ',
];
const PHRASES = ['this email', 'Hi Sam,', 'Best,', 'I use fish', 'password is ', 'token=', 'a1b2c3d4', '字', '😀', ' '];
const noise = joined(fc.oneof(fc.constantFrom(...PIECES, ...PHRASES), fc.string({ maxLength: 4 })), '', 30);
const sentence = joined(fc.constantFrom('we', 'like', 'green', 'tea', 'café', '茶', 'on', 'Mondays'), ' ');
const lineEnd = fc.constantFrom('\n', '\r\n', '\r');

describe('the prose filter', () => {
  test('invents no character, marks ranges within its text, and takes any line end alike', () =>
    check(
      fc.property(noise, lineEnd, (message, end) => {
        const prose = ownProse(message);
        let position = 0;
        for (const character of prose.text.replace(/\s/g, '')) {
          position = message.indexOf(character, position) + 1;
          expect(position).toBeGreaterThan(0);
        }
        expect(unquoted(prose)).toHaveLength(prose.text.length);
        expect(ownProse(message.replaceAll('\n', end))).toEqual(prose);
      }),
    ));

  test('keeps what is said around a fence, and nothing of what is in it', () =>
    check(
      fc.property(sentence, noise, sentence, (before, code, after) => {
        const fenced = `${before}\n\`\`\`\n${code.replaceAll('`', '')}\n\`\`\`\n${after}`;
        expect(unquoted(ownProse(fenced))).toBe(`${before}\n${after}`);
      }),
    ));
});

describe('the redactor', () => {
  const secret = fc.stringMatching(/^Zq[a-z]{2,8}\d{2}[A-Z]{2,8}$/);
  const naming = fc.constantFrom('my password is §', 'API_TOKEN=§', '"secret": "§"', 'redis://dana:§@db', 'pw: §');

  test('leaves no copy of a named secret, whatever surrounds it', () =>
    check(
      fc.asyncProperty(noise, naming, secret, noise, async (before, template, value, after) => {
        const { text } = await redact(`${value}${before}\n${template.replace('§', value)} ${after}${value}`);
        expect(text).not.toContain(value);
      }),
    ));

  test('only ever takes text out, and can keep the lines', () =>
    check(
      fc.asyncProperty(noise, async (message) => {
        const { text, secrets } = await redact(message);
        let position = 0;
        for (const kept of text.split(REDACTED)) {
          position = message.indexOf(kept, position);
          expect(position).toBeGreaterThanOrEqual(0);
          position += kept.length;
        }
        expect(text === message).toBe(secrets.length === 0);
        expect((await redact(message, [], { keepsLines: true })).text.split('\n').length).toBe(
          message.split('\n').length,
        );
      }),
    ));
});

describe('the importers', () => {
  const CHATS = {
    ChatGPT: (turns) => ({
      current_node: `n${turns.length - 1}`,
      mapping: Object.fromEntries(
        turns
          .map(([isUser, text], index) => {
            const message = { author: { role: isUser ? 'user' : 'assistant' }, content: { parts: [text] } };
            return [`n${index}`, { parent: index ? `n${index - 1}` : null, message }];
          })
          .reverse(),
      ),
    }),
    Claude: (turns) => ({
      chat_messages: turns.map(([isUser, text]) => ({ sender: isUser ? 'human' : 'assistant', text })),
    }),
    'VS Code': (turns) => ({
      requests: turns.map(([isUser, text]) => ({ message: { text }, isSystemInitiated: !isUser })),
    }),
  };

  test.each(Object.keys(CHATS))("%s gives the user's turns, in order, and no other", (source) => {
    const turn = fc.tuple(
      fc.boolean(),
      noise.map((text) => `so ${text}.`),
    );
    check(
      fc.property(fc.array(turn, { minLength: 1 }), (turns) => {
        const messages = turns.flatMap(([isUser, text]) => (isUser ? [{ text }] : []));
        expect(readChat(CHATS[source](turns))).toMatchObject({ source, messages, flaws: [] });
      }),
      50,
    );
  });

  test('a list gives one fact for each line that has words', () =>
    check(
      fc.property(fc.array(fc.oneof(sentence, fc.string())), lineEnd, (lines, end) => {
        const facts = lines.map(oneLine).filter((line) => /[\p{L}\p{N}]/u.test(line));
        fc.pre(!facts.some((line) => /^#+ |:$/.test(line)));
        const list = readFactList('facts.txt', lines.join(end));
        expect([list.facts.map(({ written }) => written), list.leftOut]).toEqual([facts, []]);
      }),
    ));

  test('an identity in YAML gives back its guide and its observations', () =>
    check(
      fc.property(noise, fc.array(sentence), (prompt, notes) => {
        const observations = notes.map((observation) => ({ observation }));
        const { documents } = readIdentityYaml('me.yaml', stringify({ identity: { prompt }, observations }));
        expect(documents).toMatchObject([{ identity: { prompt: oneLine(prompt) }, observations }]);
      }),
      50,
    ));

  test('Markdown gives its paragraphs and items, and none of its code, quotations and headings', async () => {
    const window = (await machine()).open();
    const block = fc.tuple(
      fc.constantFrom('§', '- §', '1. §', '# §', '> §', '```\n§\n§\n§\n§\n```'),
      sentence.map((words) => `So ${words} it is.`),
    );
    const property = fc.asyncProperty(fc.array(block, { maxLength: 5 }), lineEnd, async (blocks, end) => {
      const text = blocks.map(([form, words]) => form.replaceAll('§', words)).join('\n\n');
      const { lines } = await window.previewImport(saved('notes.md', text.replaceAll('\n', end)));
      const own = blocks.flatMap(([form, words]) => (/^[§1-]/.test(form) ? [`“${words}”`] : []));
      expect(lines.filter((line) => line.startsWith('“'))).toEqual([...new Set(own)]);
    });
    await check(property, 40);
  });

  test.each(['chatgpt.json', 'claude.json', 'vscode-chat.json', 'export-all-projects.json'])(
    '%s with any one value replaced is read, or refused by its name',
    async (name) => {
      const window = (await machine()).open();
      const before = await exported(window);
      const values = [...sample(name).matchAll(/(?<=": )(?:"(?:[^"\\]|\\.)*"|[\w.]+)/g)];
      const property = fc.asyncProperty(fc.constantFrom(...values), fc.json({ maxDepth: 2 }), async (old, value) => {
        const path = saved(
          name,
          sample(name).slice(0, old.index) + value + sample(name).slice(old.index + old[0].length),
        );
        await window.previewImport(path).catch((error) => expect(error.problem?.message).toContain(path));
      });
      await check(property, 60);
      expect(await exported(window)).toEqual(before);
    },
  );
});
