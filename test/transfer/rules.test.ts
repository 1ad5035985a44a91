import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rulesOfFile } from '../../src/transfer/file-rules';
import { derivedId } from '../../src/base/ids';
import { filesWith, machine, temporaryFolder } from '../support/core';
import { exported, report, sample, saved } from './support';

const rules = (text) => rulesOfFile('AGENTS.md', text).rules.map((rule) => rule.text);

function write(folder, name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

async function project(options) {
  const folder = temporaryFolder();
  const computer = await machine(options);
  return { ...computer, folder, window: computer.open(folder) };
}

const RULES = [
  'Tests live beside the source file, as `*.test.ts`.',
  'Use `pnpm`, not npm.',
  'No default exports.',
  'Never push directly to main.',
  'Commit messages follow Conventional Commits.',
  '**Always** run `make lint` first. It takes a second.',
  'Keep answers short.',
  'Return `Result<T, E>` from `src/core/**/*.rs`.',
  'Is it a breaking change? Say so in the title.',
  'Les commentaires sont en français.',
  ...Array.from({ length: 15 }, (_, index) => `Service ${index} listens on port ${8000 + index}.`),
];
const FILE = `# Project\n\n## Conventions\n\n${RULES.map((rule) => `- ${rule}`).join('\n')}\n`;

test('all 25 rules are kept as written, in the project alone, with Ollama down, and only once', async () => {
  const { window, folder, open, ollama } = await project();
  await ollama.stop();
  const path = write(folder, 'CLAUDE.md', FILE);
  expect(await report(window, path)).toEqual(['Imported 25 rules of CLAUDE.md, to hold in this project.']);
  expect(await window.facts()).toEqual(RULES.toSorted());
  expect(await open('/elsewhere').facts()).toEqual([]);
  expect(await report(window, path)).toEqual(['Imported 0 rules of CLAUDE.md.', 'Already known: 25.']);
  expect((await exported(window)).facts.every(({ mentions }) => mentions.length === 1)).toBe(true);
});

test('the report lists what was left out; a second import adds it, but nothing that was forgotten', async () => {
  const { window, folder, storage } = await project();
  const file = (long) =>
    `- Use tabs.\n- Ask Bjorn about billing.\n- ${long}\n- The password is hunter22x\n\n\`\`\`ts\na();\nb();\n\`\`\`\n\n@docs/more.md\n`;
  const path = write(folder, 'AGENTS.md', file('Wrap errors. '.repeat(90)));
  expect(await report(window, path)).toEqual([
    'Imported 2 rules of AGENTS.md, to hold in this project.',
    expect.stringMatching(/^Left out line 3, since it has more than 1,000 characters: “Wrap errors/),
    'Left out line 4, since it seems to hold a secret: “The password is [secret]”',
    'Left out line 6, since it is a block of code: “a(); b();”',
    'Left out line 11, since it names a file to import by itself: “@docs/more.md”',
  ]);
  await window.act({ type: 'forget', id: (await exported(window)).facts.find(({ text }) => /Bjorn/.test(text)).id });
  writeFileSync(path, file('Wrap errors.'));
  expect(await report(window, path)).toContain('Left out line 2, since you have forgotten it here.');
  expect(await window.facts()).toEqual(['Use tabs.', 'Wrap errors.']);
  expect([...filesWith(storage, 'Bjorn'), ...filesWith(storage, 'hunter22')]).toEqual([]);
});

test('a rule that is forgotten in one project stays in another, and stays out of a moved clone', async () => {
  const { window, folder, open } = await project();
  const [otherFolder, movedFolder] = [temporaryFolder(), temporaryFolder()];
  const file = '- Use tabs.\n- Sign every commit.';
  const other = open(otherFolder);
  await window.importFile(write(folder, 'AGENTS.md', file));
  await other.importFile(write(otherFolder, 'AGENTS.md', file));
  await window.act({ type: 'forget', id: (await window.memories({ search: 'tabs', offset: 0, limit: 1 })).rows[0].id });
  expect(await window.facts()).toEqual(['Sign every commit.']);
  expect(await other.facts()).toEqual(['Sign every commit.', 'Use tabs.']);

  const moved = open(movedFolder);
  await moved.linkProject(folder);
  expect(await report(moved, write(movedFolder, 'AGENTS.md', file))).toEqual([
    'Imported 0 rules of AGENTS.md.',
    'Already known: 1.',
    'Left out line 1, since you have forgotten it here.',
  ]);
});

test('a rule that repeated a memory does not bring it back once that is forgotten', async () => {
  const { window, folder } = await project();
  await window.runCommand('/remember Deploys go through Spinnaker.');
  const path = write(folder, 'AGENTS.md', '- Deploys go through Spinnaker.');
  expect(await report(window, path)).toContain('Already known: 1.');
  await window.act({ type: 'forget', id: (await exported(window)).facts[0].id });
  await window.importFile(path);
  expect(await window.facts()).toEqual([]);
});

test('a file whose paragraphs were queued and learned gives its rules, less those forgotten since', async () => {
  const { open, file } = await machine();
  const [kept, forgotten] = ['Never push to main.', 'Note that we use Postgres here.'];
  const turns = [kept, forgotten].map((text) => derivedId('instructions', '', text.toLowerCase()));
  const erased = [derivedId(turns[1], 'we use Postgres here', '')];
  write(file(''), 'imported.jsonl', `{"version":1}\n${JSON.stringify({ turns })}\n`);
  write(file(''), 'facts.json', JSON.stringify({ version: 1, items: [], erased }));
  const window = open();
  await window.importFile(saved('CLAUDE.md', `- ${kept}\n- Note that we use \`Postgres\` here.`));
  expect(await window.facts()).toEqual([kept]);
});

test("the user's own file holds everywhere, another project's only here, and a nested one for its folder", async () => {
  const { window, folder, open } = await project();
  const home = temporaryFolder();
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  await window.importFile(write(home, '.claude/CLAUDE.md', '- Sign every commit.'));
  await window.importFile(write(home, 'code/other/AGENTS.md', '- Deploy with Helm.'));
  await window.importFile(write(folder, 'packages/api/AGENTS.md', '- Validate with zod.'));
  expect(await open('/elsewhere').facts()).toEqual(['Sign every commit.']);
  expect(await window.facts()).toEqual([
    'Deploy with Helm.',
    'For files matching `packages/api/**`: Validate with zod.',
    'Sign every commit.',
  ]);
});

test.each([
  [
    '## Never\n- Push to main\n- commit code that does not compile',
    ['Never: Push to main', 'Never: commit code that does not compile'],
  ],
  ['Do not:\n- use `var`\n\nWrite tests first.', ['Do not: use `var`', 'Write tests first.']],
  ['Do not:\nuse var\nskip tests', ['Do not: use var', 'Do not: skip tests']],
  ["## Don'ts\n1. Use var\n## Do's\n- Use const", ["Don't: Use var", 'Use const']],
  ['**Avoid**\n\n* Global state\n\n**Prefer:**\n* Pure functions', ['Avoid: Global state', 'Prefer: Pure functions']],
  ['### 🚫 What NOT to do\n- Edit `dist/`', ['🚫 What NOT to do: Edit `dist/`']],
  [
    '## Never\n### Git\n- Force-push a shared branch.\n## Style\n- Use tabs.',
    ['Never: Force-push a shared branch.', 'Use tabs.'],
  ],
  ['# Never\n- Force-push.\n## Git\n- Rebase main.', ['Never: Force-push.', 'Never: Rebase main.']],
  ['- Never:\n  - log tokens\n- Use tabs.', ['Never: log tokens', 'Use tabs.']],
  ['You must not\n- drop tables', ['You must not: drop tables']],
  ['NEVER\n=====\n• Drop tables\n• Skip CI', ['NEVER: Drop tables', 'NEVER: Skip CI']],
  ['<never>\n- Drop tables\n</never>\n- Use tabs.', ['never: Drop tables', 'Use tabs.']],
  ['Do not:\n- prefer inheritance\n## Avoid\n- Prefer const.', ['Do not: prefer inheritance', 'Prefer const.']],
  ['Never do any of these things.\n- Drop tables', ['Never do any of these things: Drop tables']],
  ["What we don't want\n- Large pull requests", ["What we don't want: Large pull requests"]],
  ['Avoid these in tests.\n- Sleeping on a timer', ['Avoid these in tests: Sleeping on a timer']],
  ['## Never\n-\u00A0Skip CI\n\nRun the tests first.', ['Never: Skip CI', 'Run the tests first.']],
  ['## Never\n\nSkip CI.', ['Never: Skip CI.']],
  ['## Restrictions\n- Editing old migrations', ['Restrictions: Editing old migrations']],
  ['## Things to skip\n- Writing release notes', ['Things to skip: Writing release notes']],
  ['## Denylist\n- The request package', ['Denylist: The request package']],
  ['## Never\n<details>\n<summary>Git</summary>\n\n- Force-push main.\n\n</details>', ['Never: Force-push main.']],
  [
    '<details><summary><b>Never</b></summary>\n\n- Drop tables\n\n</details>\n\n- Use tabs.',
    ['Never: Drop tables', 'Use tabs.'],
  ],
  ['## Niemals\n- Auf main pushen', ['Niemals: Auf main pushen']],
  ['## Common mistakes\n- Editing the lock file by hand', ['Common mistakes: Editing the lock file by hand']],
  [
    "## Never\n- Never push to main.\n- **Don't** use var\n- No default exports\n- Secrets must not be logged",
    ['Never push to main.', "**Don't** use var", 'No default exports', 'Secrets must not be logged'],
  ],
  ['## Never\nDo not:\n- use var', ['Do not: use var']],
  [
    "In production, never:\n- Don't run migrations\n- seed data",
    ["In production: Don't run migrations", 'In production, never: seed data'],
  ],
  [
    '## Avoid\n- Always use const.\n### Instead\n- Use early returns.',
    ['Always use const.', 'Instead: Use early returns.'],
  ],
  ["## Do's and Don'ts\n- Use const everywhere.\n- Don't use var.", ['Use const everywhere.', "Don't use var."]],
  ['## Never\n- Use `any`; do not cast either', ['Never: Use `any`; do not cast either']],
])('%j keeps its negation, once', (text, expected) => expect(rules(text)).toEqual(expected));

test.each([
  ['Follow these rules:\n1. Use tabs.\n2. Write tests.', ['Use tabs.', 'Write tests.']],
  ['To release:\n1. Tag it.\n2. Push the tag.', ['To release: (1) Tag it.', 'To release: (2) Push the tag.']],
  ['## When writing tests\n- Mock the clock.', ['When writing tests: Mock the clock.']],
  [
    '## Python\n- Indent with spaces.\n## Go\n- Indent with tabs.',
    ['Python: Indent with spaces.', 'Go: Indent with tabs.'],
  ],
  ['## Style\n- Small functions\n- Comment generously', ['Small functions', 'Comment generously']],
  ['## Requirements\n- Node 20\n- `make`', ['Requirements: Node 20', 'Requirements: `make`']],
  ['- Wrap every error with its cause.\n  - Except in `cmd/`', ['Wrap every error with its cause. (Except in `cmd/`)']],
  ['Run the tests with:\n\n```sh\npnpm test \\\n  --run\n```', ['Run the tests with: `pnpm test --run`']],
  ['## Build\n```bash\nmake\nmake check # slow\n```', ['Build: `make`, `make check # slow`']],
  ['| Task | Command |\n|---|---|\n| Lint | `make lint` |', ['Task: Lint; Command: `make lint`']],
  ['> [!WARNING]\n> Never edit `gen/`.\n\n> So it goes', ['Never edit `gen/`.']],
  [
    'Keep functions small.\nName things well.\n\nA wrapped line goes\non here.',
    ['Keep functions small.', 'Name things well.', 'A wrapped line goes on here.'],
  ],
  [
    'Use tabs.\n-------\n\u001b[1mWrite tests.\u001b[0m\n\n────────\n\n= = =\n\n\u001b[0m',
    ['Use tabs.', 'Write tests.'],
  ],
  ['## Always use pnpm\n## Style\n- [x] Use tabs.\n- ~~Use spaces.~~', ['Always use pnpm', 'Use tabs.']],
])('%j gives rules that stand alone', (text, expected) => expect(rules(text)).toEqual(expected));

test.each([
  ['ts.mdc', 'description: Style\nglobs: *.ts,src/**/*.{js,jsx}\nalwaysApply: false', '`*.ts`, `src/**/*.{js,jsx}`'],
  ['list.mdc', 'globs: ["a/**", "b/**"]', '`a/**`, `b/**`'],
  ['py.instructions.md', "applyTo: '**/*.py'", '`**/*.py`'],
  ['api.md', 'paths:\n  - "src/api/**"\n  - lib/*.ts\nname: x', '`src/api/**`, `lib/*.ts`'],
  ['all.instructions.md', 'applyTo: "**"', ''],
  ['always.mdc', 'globs: *.ts\nalwaysApply: true', ''],
  ['.cursorrules', 'description:\nglobs:\nalwaysApply: false', ''],
])('%s with %j says for which paths it holds', async (name, fields, paths) => {
  const window = (await machine()).open();
  await window.importFile(saved(name, `\uFEFF---\n${fields}\n---\n- Use tabs.`.replaceAll('\n', '\r\n')));
  expect(await window.facts()).toEqual([paths ? `For files matching ${paths}: Use tabs.` : 'Use tabs.']);
});

test.each([
  (text) => text,
  (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  (text) => `\n\n${text.replaceAll('\n\n', '\n\n\n').replace(/sunwell:\w+/g, (word) => word.toUpperCase())}`,
])("code, quotations and Sunwell's block are no rules, however the file is saved (%#)", async (save) => {
  const window = (await machine()).open();
  await window.importFile(saved('AGENTS.MD', save(sample('instructions.md'))));
  expect(await window.facts()).toEqual([
    'In this service we use `Postgres`.',
    'Please never abbreviate names, and always use tabs.',
  ]);
});

test('in a list of facts, ruled lines and colours are none, a negation holds, and a long line costs itself', async () => {
  const window = (await machine()).open();
  const text = `=====\n\u001b[32mI use fish\u001b[0m\n\u001b[0m\n${'long '.repeat(300)}\n───\nNever:\n- call me Dan\n\nI live in Oslo`;
  expect(await report(window, saved('me.txt', text))).toEqual([
    'Imported 3 facts.',
    expect.stringMatching(/^Left out line 4, since it has more than 1,000 characters/),
  ]);
  expect(await window.facts()).toEqual(['I live in Oslo', 'I use fish', 'Never: call me Dan']);
});

test('a list of facts loses its bullets, names the line of a secret, and waits in the inbox under approve-first', async () => {
  const path = saved('me.txt', '- I use fish\nmy password is hunter22x\n2. I live in Oslo\nI use fish');
  const window = (await machine()).open();
  expect(await report(window, path)).toEqual([
    'Imported 2 facts.',
    'Already known: 1.',
    'Left out line 2, since it seems to hold a secret.',
  ]);
  expect(await window.facts()).toEqual(['I live in Oslo', 'I use fish']);

  const careful = (await machine({ settings: { 'learning.approveFirst': true } })).open();
  expect(await report(careful, path)).toContain('Waiting in the inbox: 2 facts.');
  expect([await careful.facts(), (await careful.sidebar()).inbox.length]).toEqual([[], 2]);
});

test('what is unticked stays out, what is new is ticked, and what the file says is not said twice', async () => {
  const { window, folder, open } = await project();
  const path = write(folder, 'AGENTS.md', '## Never\n- Push to main\n');
  await window.importFile(path);
  await window.importFile(saved('more.md', '- Use tabs.\n- Billing is being replaced.'));
  const ticked = async (file = 'AGENTS.md') =>
    (await open(folder).instructionChoices(file)).facts.filter(({ isTicked }) => isTicked);
  const texts = async (file) => (await ticked(file)).map(({ text }) => text).sort();
  async function writeWithout(word) {
    const ids = (await ticked()).filter(({ text }) => !text.includes(word)).map(({ id }) => id);
    await (await window.planInstructions('AGENTS.md', ids)).accept();
  }
  expect(await texts()).toEqual(['Billing is being replaced.', 'Use tabs.']);
  await writeWithout('Billing');
  await window.importFile(saved('more.md', '- Layoffs come in May.'));
  expect(await texts()).toEqual(['Layoffs come in May.', 'Use tabs.']);
  const before = readFileSync(path, 'utf8');
  await writeWithout('Layoffs');
  expect(readFileSync(path, 'utf8')).toBe(before);
  expect(await texts()).toEqual(['Use tabs.']);
  expect(await texts('CLAUDE.md')).toEqual(['Never: Push to main', 'Use tabs.']);
});

test('a folder of rules is imported file by file', async () => {
  const { folder, window } = await project();
  write(folder, '.cursor/rules/git.mdc', '---\nalwaysApply: true\n---\n- Never push directly to main.\n');
  write(folder, '.cursor/rules/Style.MD', '- No default exports.\n');
  await window.importFile(join(folder, '.cursor/rules'));
  expect(await window.facts()).toEqual(['Never push directly to main.', 'No default exports.']);
});
