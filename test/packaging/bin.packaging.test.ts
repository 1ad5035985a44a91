import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/setup/paths.mjs';
import { testHost } from '../support/ollama-server';

const FACT = 'My cat is called Milo';

// Without what `npm test` adds to the environment, as in a user's shell. The home is empty, so npm is still told where
// its settings and its cache are.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(userconfig|cache)$)|NODE_ENV$|NODE_PATH$)/.test(name),
  ),
);
env.PATH = env.PATH.split(':')
  .filter((folder) => !folder.endsWith('node_modules/.bin'))
  .join(':');
// Each of the three builds installs the same dependencies, which npm's cache already has.
Object.assign(env, { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' });

let scratch;
const sources = {};

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'sunwell-'));
  const repository = join(scratch, 'repository');
  await commitWorkingTree(repository);
  await run(repository, 'npm', 'pack', '--pack-destination', scratch);
  const tarball = (await readdir(scratch)).find((name) => name.endsWith('.tgz'));
  sources['npm pack'] = join(scratch, tarball);
  sources['a git URL'] = `git+${pathToFileURL(repository)}`;
  await rm(join(repository, 'node_modules'), { recursive: true });
  await rm(join(repository, 'dist'), { recursive: true });
});

afterAll(() => rm(scratch, { recursive: true, force: true }));

test.each([
  ['npm pack', 'in a project'],
  ['npm pack', 'globally'],
  ['a git URL', 'in a project'],
  ['a git URL', 'globally'],
])('the bin from %s, installed %s, remembers a fact', async (source, place) => {
  const home = await mkdtemp(join(scratch, 'user-'));
  const global = place === 'globally';
  await run(home, 'npm', 'install', '--no-audit', '--prefix', home, ...(global ? ['-g'] : []), sources[source]);
  const bin = join(home, global ? 'bin' : 'node_modules/.bin', 'sunwell');
  const installed = join(home, global ? 'lib' : '', 'node_modules/sunwell');

  expect((await readdir(installed)).sort()).toEqual([
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'assets',
    'dist',
    'media',
    'package.json',
  ]);
  for (const folder of ['assets', 'dist']) {
    expect(await filesIn(join(installed, folder))).toEqual(await filesIn(join(root, folder)));
  }

  const options = ['--storage', join(home, 'storage'), '--workspace', home, '--host', testHost()];
  await writeFile(join(home, 'facts.txt'), `${FACT}\n`);
  await run(home, bin, 'import', 'facts.txt', ...options);
  expect(await run(home, bin, 'export', ...options)).toContain(FACT);
});

/** Makes a repository of the files as they are now, so that uncommitted changes are tested too. */
async function commitWorkingTree(repository) {
  await mkdir(repository);
  const listing = await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listing.split('\0')) {
    if (file && existsSync(join(root, file))) await cp(join(root, file), join(repository, file));
  }
  const settings = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  await run(repository, 'git', 'init');
  await run(repository, 'git', 'add', '.');
  await run(repository, 'git', ...settings, 'commit', '--quiet', '-m', 'Snapshot');
}

async function filesIn(folder) {
  return (await readdir(folder, { recursive: true })).sort();
}

async function run(cwd, program, ...args) {
  return (await promisify(execFile)(program, args, { cwd, env })).stdout;
}
