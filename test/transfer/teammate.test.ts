import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asPlainText, fromPlainText } from '../../src/transfer/block-text';
import { isAboutItsAuthor } from '../../src/transfer/sharing';
import { machine, scriptedTagger, temporaryFolder } from '../support/core';
import { exported, report, saved } from './support';

const tagger = scriptedTagger({
  spans: {
    'My name is Dana': { topic: 'name' },
    'My cat is Milo': { topic: 'pet' },
    'We deploy with Nomad': { topic: 'stack', personal: 0 },
    'Keep it short': 'length:brief',
  },
});
const [API, FREEZE, ESCAPED, CHOICE, NOMAD] = [
  'For files matching `src/api/**`: Validate every body',
  "Don't touch billing until 2099-03-20",
  'Import from @shop/ui, and return Promise<Result>',
  'Postgres over MySQL, for JSONB',
  "User's team deploys with Nomad",
];

async function developer() {
  const folder = join(temporaryFolder(), 'shop');
  mkdirSync(folder);
  const computer = await machine({ tagger });
  const window = computer.open(folder);
  const entries = () => window.entries({ state: 'in-force' });
  const idOf = async (text) => (await entries()).find((entry) => entry.text === text).id;
  return {
    ...{ folder, computer, window, entries },
    rule: (text, topic = 'rule') => window.act({ type: 'remember', text, topic, scope: 'workspace' }),
    forget: async (text) => window.act({ type: 'forget', id: await idOf(text) }),
    async block() {
      const { facts } = await window.instructionChoices('AGENTS.md');
      await (
        await window.planInstructions(
          'AGENTS.md',
          facts.map(({ id }) => id),
        )
      ).accept();
      return join(folder, 'AGENTS.md');
    },
    async export() {
      const ticked = (await window.teamChoices()).filter(({ isTicked }) => isTicked);
      return saved('team.json', await window.exportForTeam(ticked.map(({ id }) => id)));
    },
  };
}

async function author() {
  const dana = await developer();
  await dana.window.say('My name is Dana. My cat is Milo. We deploy with Nomad. Keep it short. Why is the build red?');
  for (const text of [API, FREEZE, ESCAPED, 'Never deploy on Fridays, when my son swims']) await dana.rule(text);
  await dana.rule(CHOICE, 'decision');
  return dana;
}

const WAYS = [
  ['block', [{ text: NOMAD, kind: 'fact' }]],
  ['export', []],
];

test.each(WAYS)(
  'the %s gives its rules and decisions to one project, once, and nothing of its author',
  async (way, more) => {
    const file = await (await author())[way]();
    const { window, computer, entries } = await developer();
    const empty = await exported(window);
    const preview = await window.previewImport(file);
    expect(preview.lines[0]).toMatch(/^3 rules(,| and) 1 decision.*in this project\.$/);
    expect(await exported(window)).toEqual(empty);

    await preview.accept();
    const expected = [
      { text: FREEZE, kind: 'rule', until: '2099-03-20' },
      { text: API, kind: 'rule', paths: ['src/api/**'] },
      { text: ESCAPED, kind: 'rule' },
      { text: CHOICE, kind: 'decision' },
      ...more,
    ];
    expect((await entries()).sort((a, b) => a.text.localeCompare(b.text))).toMatchObject(expected);
    expect(await computer.open('/projects/other').entries({ state: 'in-force' })).toEqual([]);
    const once = await exported(window);
    expect((await window.previewImport(file)).isEmpty).toBe(true);
    await window.importFile(file);
    expect(await exported(window)).toEqual(once);
  },
);

test.each(WAYS)('what the teammate forgot or reworded stays so when the %s comes again', async (way) => {
  const file = await (await author())[way]();
  const { window, forget, entries } = await developer();
  await window.importFile(file);
  await forget(API);
  await window.act({ type: 'edit', id: (await entries()).find(({ text }) => text === CHOICE).id, text: 'SQLite' });
  const before = await window.facts();
  await window.importFile(file);
  expect(await window.facts()).toEqual(before);
});

test.each(WAYS)("one's own %s teaches nothing, and neither brings back nor shows what was forgotten", async (way) => {
  const dana = await author();
  const file = await dana[way]();
  await dana.forget(ESCAPED);
  const before = await exported(dana.window);
  expect((await report(dana.window, file)).join()).not.toContain('Promise');
  expect(await exported(dana.window)).toEqual(before);
});

test("one's own block teaches no other project, and of one that a teammate wrote again only the new is taken", async () => {
  const [dana, teammate] = [await author(), await developer()];
  const file = await dana.block();
  const other = dana.computer.open('/projects/other');
  await other.importFile(file);
  expect(await other.entries({ state: 'in-force', scope: 'workspace' })).toEqual([]);

  await teammate.window.importFile(file);
  await teammate.rule('Sign each commit');
  await dana.forget(API);
  const before = await dana.window.facts();
  await dana.window.importFile(await teammate.block());
  expect(await dana.window.facts()).toEqual([...before, 'Sign each commit'].sort());
});

test.each([false, true])(
  "a teammate's rule replaces one of the project, and never a global one (inbox: %s)",
  async (asks) => {
    const { window, rule, computer } = await developer();
    await window.act({ type: 'remember', text: 'Indent with 2 spaces', topic: 'rule', scope: 'global' });
    await rule('Wrap lines at 80 columns');
    window.settings['learning.approveFirst'] = asks;
    const rules = ['Indent with 4 spaces', 'Wrap lines at 120 columns'];
    await window.importFile(saved('team.json', JSON.stringify({ format: 'sunwell-team', version: 1, rules })));
    await window.runCommand('/inbox accept all');
    expect(await window.facts()).toEqual(['Indent with 2 spaces', ...rules]);
    expect(await computer.open('/projects/other').facts()).toEqual(['Indent with 2 spaces']);
  },
);

const blockOf = (body) => `<!-- sunwell:begin -->\n\n${body}\n\n<!-- sunwell:end -->\n`;

test('the block of an earlier version is read, unless it could bring back what was forgotten', async () => {
  const file = saved('AGENTS.md', blockOf(`## About This Project\n\n- ${NOMAD}\n- Use tabs\n- User is on call`));
  const [dana, teammate] = [await author(), await developer()];
  expect(await report(teammate.window, file)).toContain(
    'Left out line 7, since it is about its author: “User is on call”',
  );
  expect(await teammate.window.facts()).toEqual(['Use tabs', NOMAD]);
  await dana.forget(NOMAD);
  expect((await report(dana.window, file)).join()).toContain('may be your own');
  expect(await dana.window.facts()).not.toContain(NOMAD);
});

test('a block is read after a formatter has been over it, beside the rules around it', async () => {
  const body =
    '## ABOUT THIS PROJECT\n### rules\n* Never push\n  to main\n\n1. Use\u00a0tabs\n## About the User\n- Likes tea';
  const { window } = await developer();
  await window.importFile(saved('CLAUDE.md', `\uFEFF- Sign each commit\n\n${blockOf(body)}`.replaceAll('\n', '\r\n')));
  expect(await window.facts()).toEqual(['Never push to main', 'Sign each commit', 'Use tabs']);
});

test('an export has words alone: no person, no path of the machine, no other project', async () => {
  const dana = await author();
  await dana.computer.open('/projects/other').act({ type: 'remember', text: 'Never use Bazel' });
  await dana.window.act({ type: 'remember', text: 'Always rebase', scope: 'global' });
  const barred = [
    'Ask Dana before a release',
    'Send the logs to d.k@example.com',
    'Ring the on-call on 555-201-3344 before a deploy',
    'Escalate to +47 912 34 567',
    'Use the certificates in /home/dk/certs',
    String.raw`Build in C:\Users\dk\shop`,
    'Take the keys from ~/keys',
  ];
  for (const text of [...barred, `Run ${join(dana.folder, 'check.sh')} first`, 'Mount it at /api/home/feed'])
    await dana.rule(text);
  expect(JSON.parse(readFileSync(await dana.export(), 'utf8'))).toEqual({
    format: 'sunwell-team',
    version: 1,
    rules: [FREEZE, API, ESCAPED, 'Mount it at /api/home/feed', 'Run check.sh first'],
    decisions: [CHOICE],
    facts: [],
  });
  const choices = await dana.window.teamChoices();
  const exportOf = (text) => dana.window.exportForTeam([choices.find((choice) => choice.text === text).id]);
  for (const text of barred) await expect(exportOf(text)).rejects.toThrow('cannot go to a teammate');
  expect(JSON.parse(await exportOf(NOMAD)).facts).toEqual([NOMAD]);
});

test('a secret that got into the store does not get into an export', async () => {
  const { window, rule, computer, folder } = await developer();
  await rule('Use tabs');
  const file = computer.file('facts.json', folder);
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('Use tabs', 'The password is hunter2-Xy9'));
  expect(await window.teamChoices()).toMatchObject([{ isBarred: true, reason: expect.stringContaining('secret') }]);
});

test("what is unfit in a teammate's export is listed, and costs only itself", async () => {
  const rules = [
    'Use\u202e tabs\u001b[2J',
    'The password is hunter2-Xy9',
    'x'.repeat(1001),
    'No deploys until 2020-01-01',
    'I like tea',
  ];
  const { window } = await developer();
  const lines = await report(
    window,
    saved('team.json', JSON.stringify({ Format: 'Sunwell-Team', version: 1, RULES: rules })),
  );
  expect(lines.slice(1).map((line) => /^Left out rule (\d)/.exec(line)[1])).toEqual(['2', '3', '4', '5']);
  expect(lines.join()).not.toContain('hunter2');
  expect(await window.facts()).toEqual(['Use tabs']);
});

test.each([
  [{ version: 2 }, 'Update Sunwell'],
  [{ version: 1, rules: [3] }, 'rules.0'],
  [{ version: 1, ruls: ['Use tabs'] }, 'ruls'],
])('an export with %j is refused', async (fields, cause) => {
  const file = saved('team.json', JSON.stringify({ format: 'sunwell-team', ...fields }));
  await expect((await developer()).window.importFile(file)).rejects.toThrow(cause);
});

test.each([
  ['User prefers tabs', true],
  ["User's manager signs each release", true],
  ['No deploys on Fridays, since I leave early', true],
  ["User's team uses Go", false],
  ['Never commit unless User asks', false],
  ['Ask me before deleting a file', false],
  ['User input must be escaped', false],
  ['Keep the User model thin', false],
  ['Do all I/O in `my` package', false],
])('whether "%s" is about its author: %s', (text, expected) => expect(isAboutItsAuthor(text)).toBe(expected));

test('what the block escapes comes back as it was', () => {
  const pieces = fc.constantFrom(
    'a',
    ' b',
    '<',
    '<!--',
    '-->',
    '@',
    '#',
    'file:',
    '[',
    ']',
    '(',
    '\\n',
    '\\\\',
    '>',
    '```',
    '<s>',
  );
  const texts = fc.array(pieces, { maxLength: 8 }).map((all) => all.join('').trim());
  const property = fc.property(texts, (text) => void expect(fromPlainText(asPlainText(text))).toBe(text));
  fc.assert(property, { seed: 3, numRuns: 500 });
});
