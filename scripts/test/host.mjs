import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import * as esbuild from 'esbuild';
import { launchBrowser } from '../setup/browser.mjs';
import { profileArguments, QUIET_SETTINGS, startCodeServer, writeSettings } from '../setup/editor.mjs';
import { homeIn } from '../setup/home.mjs';
import { EMBEDDING_MODEL } from '../setup/models.mjs';
import { cachePath, root } from '../setup/paths.mjs';
import { SetupError } from '../setup/report.mjs';
import { startSteadyOllama } from './steady-ollama.mjs';

const VSCODE_VERSION = '1.114.0';
const SUITE_LIMIT_MINUTES = 10;

// Inside the extension's folder, so that the suite's `vscode` is the extension's own.
const suite = cachePath('host', 'suite.js');

/** Runs test/host/suite.ts in an extension host: VS Code's where that can be had, else code-server's. */
export async function runHostSuite() {
  await esbuild.build({
    entryPoints: [join(root, 'test/host/suite.ts')],
    outfile: suite,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    loader: { '.md': 'text' },
  });

  const scratch = await mkdtemp(join(tmpdir(), 'sunwell-'));
  const profile = join(scratch, 'profile');
  const workspace = join(scratch, 'workspace');
  const resultFile = join(scratch, 'result.json');
  const ollama = await startSteadyOllama(process.env.SUNWELL_TEST_HOST);
  try {
    await mkdir(workspace);
    await writeSettings(profile, {
      ...QUIET_SETTINGS,
      'security.workspace.trust.enabled': false,
      'sunwell.host': ollama.host,
      'sunwell.model': 'smollm2:135m',
      'sunwell.extractionModel': 'smollm2:135m',
      'sunwell.embeddingModel': EMBEDDING_MODEL,
    });
    const vscode = await findVsCode();
    const options = { profile, workspace, resultFile, env: { ...homeIn(scratch), SUNWELL_TEST_RESULT: resultFile } };
    await (vscode ? runInVsCode(vscode, options) : runInCodeServer(options));
    return await readResult(resultFile);
  } finally {
    ollama.stop();
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function findVsCode() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    console.log('  VS Code needs a display, so the suite runs in code-server.');
    return undefined;
  }
  try {
    return await downloadAndUnzipVSCode({ version: VSCODE_VERSION, cachePath: cachePath('tools', 'vscode') });
  } catch (error) {
    console.log(`  VS Code could not be downloaded (${error.message}), so the suite runs in code-server.`);
    return undefined;
  }
}

async function runInVsCode(vscodeExecutablePath, { profile, workspace, resultFile, env }) {
  try {
    await runTests({
      vscodeExecutablePath,
      extensionDevelopmentPath: root,
      extensionTestsPath: suite,
      extensionTestsEnv: env,
      launchArgs: [workspace, ...profileArguments(profile)],
    });
  } catch (error) {
    // A suite that got as far as its result says more there than the exit code does.
    if (!existsSync(resultFile)) throw error;
  }
}

async function runInCodeServer({ profile, workspace, resultFile, env }) {
  const browser = await launchBrowser();
  let server;
  try {
    server = await startCodeServer(profile, { env });
    const remote = (path) => `vscode-remote://${new URL(server.url).host}${pathToFileURL(resolve(path)).pathname}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(root)],
      ['extensionTestsPath', remote(suite)],
    ]);
    const page = await browser.newPage();
    const messages = [];
    page.on('console', (message) => messages.push(message.text()));
    await page.goto(`${server.url}/?folder=${encodeURIComponent(workspace)}&payload=${encodeURIComponent(payload)}`);

    // code-server reports no exit code, so the result file is the only sign that the suite has ended.
    const deadline = Date.now() + SUITE_LIMIT_MINUTES * 60_000;
    while (!existsSync(resultFile) || (await readFile(resultFile, 'utf8')) === '') {
      if (Date.now() > deadline) {
        console.error(messages.join('\n'));
        throw new SetupError(`The suite wrote no result in ${SUITE_LIMIT_MINUTES} minutes. The editor's log is above.`);
      }
      await sleep(250);
    }
  } finally {
    await browser.close();
    await server?.stop();
  }
}

async function readResult(file) {
  const { passed, failed, failures } = JSON.parse(await readFile(file, 'utf8'));
  if (failed !== failures.length)
    throw new SetupError(`The suite counts ${failed} failures but lists ${failures.length}.`);
  if (!(passed + failed > 0)) throw new SetupError('The suite ran no test.');
  return { passed, failures };
}
