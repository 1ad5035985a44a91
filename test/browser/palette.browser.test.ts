import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { scriptedOllama } from '../support/scripted-ollama';
import { afterFailure, reload, runCommand, screenshot, startWorkbench } from '../support/workbench';
import { answer, button, choosePath, clearNotifications, notification, pageText, pick } from '../vscode/chat-view';
import { textOf } from '../webview/driving';

let scratch, ollama, workbench, page;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'sunwell-'));
  ollama = await scriptedOllama();
  workbench = await startWorkbench({
    settings: { 'sunwell.host': ollama.host },
    env: { SUNWELL_OPEN_CHAT: '1', HOME: scratch },
  });
  page = await workbench.open('project');
});

beforeEach(() => clearNotifications(page));

afterFailure(
  () => page,
  () => reload(page),
);

afterAll(async () => {
  await workbench?.stop();
  await ollama?.stop();
  await rm(scratch, { recursive: true, force: true });
});

test('SUNWELL_OPEN_CHAT opens the chat panel', async () => {
  await textOf(page.locator('.tab')).toContain('Sunwell');
});

test('the status bar shows the mode, and locks and unlocks it', async () => {
  const item = page.locator('.statusbar-item', { hasText: 'Sunwell:' });
  await item.locator('.codicon-unlock').waitFor();
  await textOf(item).toContain('general');

  await item.click();
  await page
    .locator('.quick-input-widget')
    .getByText(/review/i)
    .first()
    .waitFor();
  await screenshot(page, 'palette-mode');
  await pick(page, /review/i);
  await item.locator('.codicon-lock').waitFor();
  expect(await item.innerText()).toContain('code-review');

  await item.click();
  await pick(page, /auto/i);
  await item.locator('.codicon-unlock').waitFor();
});

test('facts are remembered, imported, listed and exported', async () => {
  await runCommand(page, 'Sunwell: Remember a Fact');
  await answer(page, /Press 'Enter'/, 'My cat is called Milo');
  await button(await notification(page, /Remembered.*Milo/), 'Undo').waitFor();

  await writeFile(join(scratch, 'facts.txt'), 'I use the fish shell\nI live in Porto\n');
  await runCommand(page, 'Sunwell: Import');
  await choosePath(page, 'Import into Sunwell', join(scratch, 'facts.txt'));
  await notification(page, /2 facts/);

  await runCommand(page, 'Sunwell: List Memories');
  expect(await pageText(page, 'Milo')).toContain('I live in Porto');
  await screenshot(page, 'palette-memories');

  const exported = join(scratch, 'export.json');
  await runCommand(page, 'Sunwell: Export');
  await choosePath(page, /Save .*\.json/, exported);
  await notification(page, `Saved ${exported}`);
  expect(JSON.stringify(JSON.parse(await readFile(exported, 'utf8')))).toContain('My cat is called Milo');
});

test('learning is paused and resumed', async () => {
  await runCommand(page, 'Sunwell: Pause Learning');
  await notification(page, 'Learning is paused');
  await runCommand(page, 'Sunwell: Resume Learning');
  await notification(page, 'learning again');
  await runCommand(page, 'Sunwell: Set Up');
  expect(await (await notification(page, 'Sunwell is ready')).innerText()).toContain('Learning locally');
});

test('the check of the extraction model shows progress and can be cancelled', async () => {
  // Or the check could end before the button is pressed.
  onTestFinished(ollama.hold('answer').release);
  await runCommand(page, 'Sunwell: Check Extraction Model');
  const progress = page.locator('.notification-list-item', { hasText: /Checking the extraction model: \d+ of \d+/ });
  await button(progress, 'Cancel').click();
  await progress.waitFor({ state: 'hidden' });
  expect(await page.locator('.notification-list-item .codicon-error').count()).toBe(0);
});

test('a bad address in the settings is named, with a button to the settings', async () => {
  await workbench.setSettings({ 'sunwell.host': 'ftp://127.0.0.1' });
  await reload(page);
  await runCommand(page, 'Sunwell: Set Up');
  await button(await notification(page, 'is not an address for Ollama'), 'Open Settings').click();
  await page.locator('.settings-editor').getByText('The address of Ollama').waitFor();
  await screenshot(page, 'palette-settings');
});
