import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { WORKSPACE_VARIABLE } from '../../src/base/assistants';
import { repository } from '../project/repository';
import { temporaryFolder } from '../support/core';
import { asLines, terminal } from './terminal';

test('a subfolder, a window of several folders and a second clone of an isolated project serve no personal fact', async () => {
  const root = realpathSync(temporaryFolder());
  const client = repository(join(root, 'client'), { 'src/a.ts': 'one\n' });
  client.git('clone', '.', '../second');
  const window = ['untitled:1', ...['my notes', 'client'].map((name) => pathToFileURL(join(root, name)).href)].join(
    ' ',
  );
  const { run } = await terminal({ prelude: `process.env.${WORKSPACE_VARIABLE} = ${JSON.stringify(window)}` });
  const said = ['/remember My cat is Milo', '/isolate on', '/remember The ledger runs on Postgres'];
  await run(`chat --workspace ${client.folder}`, ...said);
  const recall = (flag) => run(['recall cat ledger', flag].filter(Boolean).join(' '));

  for (const { stdout } of [await recall(`--workspace ${client.folder}/src`), await recall()]) {
    expect(stdout).toContain('Postgres');
    expect(stdout).not.toContain('Milo');
  }
  const second = `--workspace ${root}/second`;
  const before = await recall(second);
  expect(before.stdout).not.toMatch(/Milo|Postgres/);
  expect(before.stderr).toContain(`${client.folder} is a clone of the same repository`);
  await run(`link --keep-apart ${second}`);
  expect((await recall(second)).stderr).not.toContain('clone');
  await run(`link ${client.folder} ${second}`);
  expect((await recall(second)).stdout).toContain('Postgres');
}, 120_000);

test('a reply that is cut at the limit says so', async () => {
  const { run, ollama } = await terminal();
  const last = { message: { content: 'First, the' }, done: true, done_reason: 'length' };
  ollama.reply = () => ({ raw: (response) => response.end(`${JSON.stringify(last)}\n`) });
  const { objects, stderr, code } = await run('chat --json', ...asLines('Why?'));
  expect({ objects, code }).toMatchObject({ objects: [{ reply: 'First, the', isCut: true }], code: 0 });
  expect(stderr).toContain('cut off');
});
