import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cachePath } from '../../scripts/setup/paths.mjs';
import { answers, freePort } from '../../scripts/setup/processes.mjs';
import { ensureCodeServer, ensureOllama } from '../../scripts/setup/programs.mjs';
import { scriptedOllama } from '../support/scripted-ollama';
import { afterFailure, reload, runCommand, screenshot, startWorkbench } from '../support/workbench';
import { answeredReply, ask, button, clearNotifications, newChat, notification, receipt } from '../vscode/chat-view';

const PATIENTLY = { timeout: 120_000 };

// A machine that starts with no Ollama.
let scratch, host, scripted, workbench, page;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'sunwell-'));
  host = `http://127.0.0.1:${await freePort()}`;
  scripted = await scriptedOllama();
  const folders = [scratch, dirname(await ensureCodeServer()), ...process.env.PATH.split(delimiter)];
  workbench = await startWorkbench({
    settings: {
      'sunwell.host': host,
      'sunwell.model': 'smollm2:135m',
      'sunwell.extractionModel': 'smollm2:360m',
      // Sunwell starts this Ollama itself, so only the window limits the length of a reply.
      'sunwell.contextTokens': 2048,
      'workbench.welcomePage.walkthroughs.openOnInstall': true,
    },
    env: {
      PATH: folders.filter((folder) => !existsSync(join(folder, 'ollama'))).join(delimiter),
    },
  });
  page = await workbench.open('project');
  // Should the download page open, the test's browser must not go out to the web for it.
  await page.context().route('https://ollama.com/**', (route) => route.fulfill({ body: 'Download Ollama' }));
});

afterFailure(
  () => page,
  () => reload(page),
);

afterAll(async () => {
  await workbench?.stop();
  await scripted?.stop();
  await stopOllama();
  await rm(scratch, { recursive: true, force: true });
});

/** Puts the real Ollama on the editor's PATH, behind a script that notes its process id. */
async function installOllama() {
  const script = [
    '#!/bin/sh',
    `echo $$ > '${scratch}/pid'`,
    `OLLAMA_NO_CLOUD=1 OLLAMA_MODELS='${cachePath('models')}' exec '${await ensureOllama()}' "$@"`,
  ];
  await writeFile(join(scratch, 'ollama'), script.join('\n'), { mode: 0o755 });
}

const requestedPaths = () => scripted.requests.map(({ path }) => path);

async function stopOllama() {
  const pidFile = join(scratch, 'pid');
  if (!existsSync(pidFile)) return;
  process.kill(-Number(await readFile(pidFile, 'utf8')));
  await rm(pidFile);
  await expect.poll(() => answers(host), PATIENTLY).toBe(false);
}

test('the walkthrough opens on the first start', async () => {
  await page.getByRole('heading', { name: 'Set up the local models' }).waitFor();
  expect(await page.locator('.tab').count()).toBe(1);
  await screenshot(page, 'first-run-walkthrough');
});

test('with no Ollama, the reply offers to install it and then answers', async () => {
  const reply = await ask(page, 'What is two plus two? Answer in one word.');
  expect(await reply.innerText()).toContain('Ollama is not installed');
  await screenshot(page, 'first-run-not-installed');
  await button(reply, 'Install Ollama').click();

  const dialog = page.locator('.monaco-dialog-box');
  expect(await dialog.innerText()).toContain('https://ollama.com/download');
  await button(dialog, 'Cancel').click();
  await page.getByText('Waiting for Ollama to be installed').first().waitFor();
  await installOllama();
  expect(await (await answeredReply(page)).innerText()).toContain('smollm2:135m · local');

  await runCommand(page, 'Sunwell: Set Up');
  await notification(page, 'Sunwell is ready');
  await clearNotifications(page);
});

test('with Ollama stopped, the message is kept, one button starts it, and learning catches up', async () => {
  await installOllama();
  await stopOllama();
  await newChat(page);
  const reply = await ask(page, 'My dog is called Biscuit. What is two plus two?');
  expect(await reply.innerText()).toMatch(/Ollama is not running[^]*message is kept/);
  await screenshot(page, 'first-run-stopped');

  await button(reply, 'Start Ollama').click();
  await answeredReply(page);
  await receipt(page, /Remembered [^·]*Biscuit/);
  await screenshot(page, 'first-run-caught-up');
  await clearNotifications(page);
  const memories = await (await ask(page, '/memories')).innerText();
  expect(memories).toContain('Biscuit');
  expect(memories).not.toContain('2 times');
  await stopOllama();
});

describe('with an Ollama that has no models', () => {
  beforeAll(async () => {
    scripted.models = [];
    await workbench.setSettings({
      'sunwell.host': scripted.host,
      'sunwell.model': undefined,
      'sunwell.extractionModel': undefined,
      'sunwell.contextTokens': undefined,
    });
    await reload(page);
  });

  test('a missing model is downloaded with progress, which can be cancelled, and then answers', async () => {
    const downloads = [];
    const finish = scripted.pull;
    scripted.reply = () => 'Hello from the new model.';
    scripted.pull = (body, response) => {
      response.write(`${JSON.stringify({ status: 'pulling', digest: 'sha256:1', completed: 1e8, total: 4e8 })}\n`);
      downloads.push({ response, finish: () => finish(body, response) });
    };
    await newChat(page);
    const download = button(await ask(page, 'Anyone there?'), /Download qwen3:1\.7b/);
    const progress = page.locator('.notification-list-item', { hasText: 'qwen3:1.7b, 100 of 400 MB' });

    await download.click();
    await progress.waitFor();
    await screenshot(page, 'first-run-download');
    await button(progress, 'Cancel').click();
    await expect.poll(() => downloads[0].response.closed, PATIENTLY).toBe(true);
    await progress.waitFor({ state: 'hidden' });
    expect(requestedPaths()).not.toContain('/api/chat');

    await download.click();
    await progress.waitFor();
    await expect.poll(() => downloads.length, PATIENTLY).toBe(2);
    downloads[1].finish();
    expect(await (await answeredReply(page)).innerText()).toContain('Hello from the new model.');
  });

  test("a model's Markdown loads no image, links to no command and cannot swallow what follows it", async () => {
    scripted.models = [{ name: 'qwen3:1.7b', parameters: 2e9 }];
    scripted.reply = () =>
      `![cat](${scripted.host}/cat.png) [Log](command:sunwell.showLog) **bold**\n\n\`\`\`js\nconst open`;
    const reply = await ask(page, 'Show a picture.');
    await reply.locator('em', { hasText: 'qwen3:1.7b · local' }).waitFor();
    expect(await reply.locator('strong', { hasText: 'bold' }).count()).toBe(1);
    expect(await reply.locator('.rendered-markdown img, a[data-href^="command:"]').count()).toBe(0);
    expect(requestedPaths()).not.toContain('/cat.png');
  });
});
