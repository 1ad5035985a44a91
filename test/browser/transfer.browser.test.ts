import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../support/core';
import { scriptedOllama } from '../support/scripted-ollama';
import { runCommand, screenshot, startWorkbench } from '../support/workbench';
import { button, choosePath, notification, pick } from '../vscode/chat-view';
import { confirm, textOf } from '../webview/driving';

const fixture = (name) => resolve('test/fixtures/import', name);

test('a new laptop: import, link the moved clone, write AGENTS.md, then import a history and stop it', async () => {
  const folder = temporaryFolder();
  await writeFile(join(folder, 'AGENTS.md'), '# Rules\r\n\r\nRun the tests.\r\n');
  const ollama = await scriptedOllama();
  const workbench = await startWorkbench({ settings: { 'sunwell.host': ollama.host } });
  onTestFinished(() => workbench.stop().finally(() => ollama.stop()));
  const page = await workbench.open(folder);
  const dialog = page.locator('.monaco-dialog-box');

  await runCommand(page, 'Sunwell: Import');
  await choosePath(page, 'Import into Sunwell', fixture('export-all-projects.json'));
  await textOf(dialog).toContain('/projects/api: 1 fact');
  await confirm(page, 'Different Project');
  await notification(page, 'Imported 3 facts');

  await runCommand(page, 'Sunwell: Link This Project to an Earlier Memory');
  await pick(page, '/projects/api');
  await confirm(page, 'Link');
  await notification(page, 'now has the memory');

  await runCommand(page, 'Sunwell: Write to AGENTS.md, CLAUDE.md or Copilot Instructions');
  await pick(page, /^AGENTS\.md/);
  await textOf(page.locator('.quick-input-widget')).toContain('Milo');
  await screenshot(page, 'transfer-facts');
  await page.keyboard.press('Enter');
  await page.locator('.monaco-diff-editor').getByText('sunwell:begin').first().waitFor();
  const question = await notification(page, 'Write this to AGENTS.md');
  await screenshot(page, 'transfer-diff');
  await button(question, /^Write$/).click();
  await expect.poll(() => readFile(join(folder, 'AGENTS.md'), 'utf8')).toMatch(/^# Rules\r\n[^]*written in Go\r\n/);
  expect(await readFile(join(folder, 'AGENTS.md'), 'utf8')).not.toContain('Milo');

  await writeFile(join(folder, '.cursorrules'), 'Never:\n- push to main\n\n@more.md\n');
  await runCommand(page, 'Sunwell: Import');
  await choosePath(page, 'Import into Sunwell', join(folder, '.cursorrules'));
  await textOf(dialog).toContain('Never: push to main');
  await screenshot(page, 'transfer-rules');
  await confirm(page, 'Import');

  const download = temporaryFolder();
  await copyFile(fixture('chatgpt.json'), join(download, 'conversations-000.json'));
  await copyFile(fixture('chatgpt.json'), join(download, 'conversations-001.json'));
  // Or the learning could end before it is stopped.
  onTestFinished(ollama.hold('answer').release);
  await runCommand(page, 'Sunwell: Import');
  await choosePath(page, 'Import into Sunwell', join(download, 'conversations-001.json'));
  await confirm(page, 'All Parts');
  await textOf(dialog).toContain('3 messages to learn from');
  await screenshot(page, 'transfer-history');
  await confirm(page, 'Import');
  await page.locator('.statusbar-item', { hasText: /imported messages? to read/ }).click();
  await confirm(page, 'Stop');
  await notification(page, /Dropped [123] imported/);
});
