import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_SOUL, parseSoul } from '../../src/character/soul';
import { machine, temporaryFolder } from '../support/core';

test.each([
  ['no headings', 'You are Aria. Be kind.', { name: 'Aria', text: 'You are Aria. Be kind.', forbiddenPhrases: [] }],
  ['front matter and CRLF', '---\r\nname: Odo\r\n---\r\n\r\nBe kind.\r\n', { name: 'Odo', text: 'Be kind.' }],
  ['rules that are no front matter', '---\nBe kind.\n---\nBe quick.', { text: '---\nBe kind.\n---\nBe quick.' }],
  [
    'numbered headings in capitals',
    '# 1. WHO\n**Name:** Kit\n## 2) NEVER SAY\n- delve\n* at the end of the day\n### 3. Error Responses\n“Oops.”',
    { name: 'Kit', forbiddenPhrases: ['delve', 'at the end of the day'], errorLead: 'Oops.' },
  ],
])('a SOUL.md with %s', (_, file, soul) => {
  expect(parseSoul(file)).toMatchObject(soul);
});

test("the user's own soul holds from the next message, speaks before errors, and gives way when empty or too large", async () => {
  const { open, storage, ollama } = await machine();
  const window = open();
  const save = (text) => writeFileSync(join(storage, 'SOUL.md'), text);
  expect((await window.say('Hello')).system).toBe(DEFAULT_SOUL.text);
  save(' \r\n');
  expect((await window.say('Hello')).system).toBe(DEFAULT_SOUL.text);
  save('word '.repeat(5000));
  expect((await window.say('Hello')).warnings[0].message).toMatch(/SOUL\.md.*20 KB/);
  save('\ufeffYou are Aria.\r\n## Errors\r\n"Aiyo."');
  expect((await window.say('Hello')).system).toBe('You are Aria.\n## Errors\n"Aiyo."');
  await ollama.stop();
  expect((await window.say('Hello')).events.at(-1)).toMatchObject({ type: 'error', lead: 'Aiyo.' });
});

test("a project's soul needs trust, and approval of each content", async () => {
  const project = temporaryFolder();
  const window = (await machine()).open(project, { isTrusted: false });
  const save = (text) => writeFileSync(join(project, 'SOUL.md'), text);
  const offer = async () => (await window.say('/soul')).result.choices?.[0].command;
  const hello = () => window.say('Hello');
  save('You are Aria.');
  expect([await offer(), (await hello()).warnings]).toEqual([undefined, []]);

  window.settings.isTrusted = true;
  expect(await hello()).toMatchObject({ system: DEFAULT_SOUL.text, warnings: [{ fix: { command: '/soul' } }] });
  expect((await hello()).warnings).toEqual([]);
  window.newChat();
  expect((await hello()).warnings).toHaveLength(1);
  const approval = await offer();
  await window.say(approval);
  expect(await hello()).toMatchObject({ system: 'You are Aria.', warnings: [] });

  save('You are Mallory.');
  await window.say(approval);
  expect((await hello()).system).toBe(DEFAULT_SOUL.text);
  await window.say('/soul decline');
  expect(await hello()).toMatchObject({ system: DEFAULT_SOUL.text, warnings: [] });
});

test("a project's soul cannot be a link to a file outside it", async () => {
  const [project, elsewhere] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(elsewhere, 'notes'), 'private');
  symlinkSync(join(elsewhere, 'notes'), join(project, 'SOUL.md'));
  expect((await (await machine()).open(project).say('/soul')).problem.message).toContain('outside the project');
});
