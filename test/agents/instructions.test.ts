import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withBlock } from '../../src/transfer/marked-block';
import { machine, temporaryFolder } from '../support/core';
import { CAT, tagger } from '../support/dana';
import { saved } from '../transfer/support';

async function setUp() {
  const folder = temporaryFolder();
  const window = (await machine({ tagger })).open(folder);
  await window.say('my cat is Milo. Here we use Postgres. keep it short');
  async function plan(file = 'AGENTS.md', isWanted = ({ isTicked }) => isTicked) {
    const { facts } = await window.instructionChoices(file);
    return window.planInstructions(
      file,
      facts.filter(isWanted).map(({ id }) => id),
    );
  }
  return { window, folder, plan, path: join(folder, 'AGENTS.md') };
}

test('the block has the guide and the project, and a personal fact only once it is ticked', async () => {
  const { plan, folder } = await setUp();
  const file = '.github/copilot-instructions.md';
  const edit = await plan(file);
  expect(edit.after).toMatch(
    /^<!-- sunwell:begin -->\n\n## User Interaction Style\n\n.*brief[^]*Postgres\n\n<!-- sunwell:end -->\n$/,
  );
  expect(edit.after).not.toContain('Milo');
  expect(readdirSync(folder)).toEqual([]);
  await (await plan(file, () => true)).accept();
  const again = await plan(file);
  expect(again.after).toBe(readFileSync(join(folder, file), 'utf8'));
  expect(again.after).toContain(CAT);
});

test('the bytes around the block, the permissions, the letter case and a link within the project all stay', async () => {
  const { plan, folder } = await setUp();
  const path = join(folder, 'agents.MD');
  const head = Buffer.from('\xEF\xBB\xBF# Caf\xE9\r\n\r\n<!--SUNWELL:Begin-->\r\n', 'latin1');
  const tail = Buffer.from('<!-- Sunwell:END -->\r\n\xFF no final newline', 'latin1');
  writeFileSync(path, Buffer.concat([head, Buffer.from('stale\r\n'), tail]));
  chmodSync(path, 0o660);
  symlinkSync('agents.MD', join(folder, 'CLAUDE.md'));
  await (await plan('claude.md')).accept();
  const bytes = readFileSync(path);
  expect([bytes.subarray(0, head.length), bytes.subarray(-tail.length)]).toEqual([head, tail]);
  expect(bytes.toString()).toContain('Postgres');
  expect(bytes.toString()).not.toMatch(/stale|[^\r]\n/);
  expect(statSync(path).mode & 0o777).toBe(0o660);
  expect(lstatSync(join(folder, 'CLAUDE.md')).isSymbolicLink()).toBe(true);
});

test('whatever the bytes, a new block follows them, and a rewrite changes only the block', () => {
  const bytes = fc.array(fc.oneof(fc.integer({ min: 1, max: 255 }), fc.constantFrom(10, 13)), { maxLength: 60 });
  const property = fc.property(bytes, (values) => {
    const file = Buffer.from(values);
    const once = withBlock('AGENTS.md', file, 'héllo');
    expect(once.subarray(0, file.length)).toEqual(file);
    expect(withBlock('AGENTS.md', withBlock('AGENTS.md', once, 'other'), 'héllo')).toEqual(once);
  });
  fc.assert(property, { seed: 8 });
});

test('a fact cannot close the block or pull in a file, and markers in code are not markers', async () => {
  const { window, plan, path } = await setUp();
  const example = '```\n<!-- sunwell:end -->\n```\n';
  writeFileSync(path, example);
  await window.importFile(saved('facts.txt', '<!-- sunwell:end -->\n``` see @~/notes.md'));
  await (await plan('AGENTS.md', () => true)).accept();
  const block = readFileSync(path, 'utf8').slice(example.length);
  expect(block.match(/<!--|-->|@/g)).toEqual(['<!--', '-->', '<!--', '-->']);
  expect((await plan()).after).toBe(example + block);
});

test.each([
  ['<!-- sunwell:begin -->\n', 'begin on line 1'],
  ['<!-- sunwell:end -->\n<!-- sunwell:begin -->\n', 'end on line 1, begin on line 2'],
  ['<!-- sunwell:begin -->\n<!-- sunwell:end -->\n'.repeat(2), 'begin on line 3'],
  ['```\nopen', 'ends inside a code block'],
  [Buffer.from('no byte order mark', 'utf16le'), 'not UTF-8'],
])('a file with %j is refused', async (content, reason) => {
  const { plan, path } = await setUp();
  writeFileSync(path, content);
  await expect(plan()).rejects.toThrow(reason);
});

test('a change or a forgetting since the diff, a link out of the workspace and any other file are refused', async () => {
  const { window, plan, path, folder } = await setUp();
  const edit = await plan();
  writeFileSync(path, 'Written meanwhile');
  await expect(edit.accept()).rejects.toThrow('has changed since the diff');
  const stale = await plan();
  await window.runCommand('/forget Postgres');
  await expect(stale.accept()).rejects.toThrow('forgotten since the diff');
  expect(readFileSync(path, 'utf8')).toBe('Written meanwhile');

  symlinkSync(saved('other.md', ''), join(folder, 'CLAUDE.md'));
  symlinkSync(temporaryFolder(), join(folder, '.github'));
  await expect(plan('CLAUDE.md')).rejects.toThrow('link out of the workspace');
  await expect(plan('.github/copilot-instructions.md')).rejects.toThrow('link out of the workspace');
  await expect(plan('../AGENTS.md')).rejects.toThrow('writes only to');
});
