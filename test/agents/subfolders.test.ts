import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { namesFolder } from '../../src/agents/instruction-folder';
import { repository } from '../project/repository';
import { machine, temporaryFolder } from '../support/core';
import { tagger } from '../support/dana';

const API = 'For files matching `services/api/**`: Validate every body';
const WEB = 'For files matching `web/**`: No default exports';

async function setUp() {
  const { folder } = repository(join(temporaryFolder(), 'shop'), {
    'services/api/a.ts': '',
    'web/b.ts': '',
    'docs/c.md': '',
  });
  const computer = await machine({ tagger });
  const window = computer.open(folder);
  await window.say('keep it short');
  for (const text of [API, WEB, 'Never push to main'])
    await window.act({ type: 'remember', text, topic: 'rule', scope: 'workspace' });
  async function write(file, from = window) {
    const ticked = (await from.instructionChoices(file)).facts.filter(({ isTicked }) => isTicked);
    const edit = await from.planInstructions(
      file,
      ticked.map(({ id }) => id),
    );
    await edit.accept();
    return readFileSync(edit.path, 'utf8');
  }
  return { folder, computer, write };
}

const itemsOf = (text) => [...text.matchAll(/^- (.*)/gm)].map(([, item]) => item);

test("a subfolder's file gets the rules for its paths alone, from wherever it is written, and the top loses none", async () => {
  const { write, computer, folder } = await setUp();
  const nested = await write('services/api/CLAUDE.md');
  expect(itemsOf(nested)).toEqual([API]);
  expect(nested).not.toContain('Style');
  expect(await write('AGENTS.md', computer.open(join(folder, 'services', 'api')))).toBe(nested);
  const top = await write('gemini.md');
  expect(itemsOf(top)).toEqual([API, WEB, 'Never push to main']);
  expect(top).toContain('brief');
  expect(readdirSync(folder)).toContain('GEMINI.md');
});

test("a rule that the subfolder's file says itself is not written again", async () => {
  const { write, folder } = await setUp();
  writeFileSync(join(folder, 'web', 'AGENTS.md'), '- No default exports\n');
  await expect(write('web/AGENTS.md')).rejects.toThrow('nothing to write');
});

test('a file that is linked between the top and a subfolder holds for the whole project', async () => {
  const { write, folder } = await setUp();
  const top = await write('AGENTS.md');
  symlinkSync('../AGENTS.md', join(folder, 'web', 'CLAUDE.md'));
  symlinkSync('docs/c.md', join(folder, 'CLAUDE.md'));
  expect([await write('web/CLAUDE.md'), await write('CLAUDE.md')]).toEqual([top, top]);
});

test('no path leads out of the project, into Git, into another repository or to a new folder', async () => {
  const { write, folder } = await setUp();
  const outside = temporaryFolder();
  symlinkSync(outside, join(folder, 'web', 'out'));
  symlinkSync('.git', join(folder, 'hidden'));
  mkdirSync(join(folder, 'vendor', 'lib', '.git'), { recursive: true });
  for (const [file, cause] of [
    ['web/../../AGENTS.md', 'writes only to'],
    [join(outside, 'AGENTS.md'), 'writes only to'],
    ['web/README.md', 'writes only to'],
    ['web/.github/copilot-instructions.md', 'writes only to'],
    ['web/out/AGENTS.md', 'link out of the workspace'],
    ['hidden/AGENTS.md', "Git's own files"],
    ['vendor/lib/AGENTS.md', 'another repository'],
    ['wbe/AGENTS.md', 'no such folder'],
    ['docs/AGENTS.md', 'docs/'],
  ])
    await expect(write(file), file).rejects.toThrow(cause);
  expect(readdirSync(outside)).toEqual([]);
});

test.each([
  ['web/**', 'web', true],
  ['web/src/**/*.tsx', 'web', true],
  ['web/**', 'web/src', true],
  ['web/main.ts', 'web', true],
  ['packages/*/src/**', 'packages/ui', true],
  ['{web,app}/**', 'app', true],
  ['**/tests/**', 'web/tests', true],
  ['web/src/**', 'src', false],
  ['web/*.ts', 'web/src', false],
  ['website/**', 'web', false],
  ['*.sql', 'web', false],
  ['**/*.sql', 'web', false],
  ['**/tests/**', 'web', false],
  ['!web/**', 'web', false],
])('whether %s belongs in %s: %s', (pattern, folder, expected) => expect(namesFolder(pattern, folder)).toBe(expected));
