import { join } from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { filesWith } from '../support/core';
import { scriptedOllama } from '../support/scripted-ollama';
import { afterFailure, runCommand, screenshot, startWorkbench, WAIT_MS, webviewFrame } from '../support/workbench';
import { answer, ask, lastReply } from '../vscode/chat-view';
import { button, confirm, openPanel, reloadWindow, say, textOf } from '../webview/driving';

const ollama = await scriptedOllama();
ollama.reply = () => 'Noted.';
const workbench = await startWorkbench({ settings: { 'sunwell.host': ollama.host } });
afterAll(() => workbench.stop().finally(() => ollama.stop()));
const page = await workbench.open('project');
afterFailure(
  () => page,
  () => page.keyboard.press('Escape'),
);

/** Sunwell's own files, global and of each workspace. The editor keeps a history of the Chat view by itself. */
const written = (text) =>
  filesWith(join(workbench.globalStorage, '..', '..'), text).filter((path) => path.includes('sunwell.sunwell'));

it('lasts through a reload in the Chat view', async () => {
  await textOf(await ask(page, '/incognito')).toContain('Incognito');
  // The editor saves its chats now and then, and in a browser a reload does not wait for that.
  const saved = () => filesWith(join(workbench.globalStorage, '..', '..'), '"session":"incognito-');
  await vi.waitUntil(() => saved().some((path) => path.includes('chatSessions')), { timeout: WAIT_MS, interval: 250 });
  await reloadWindow(page);
  await textOf(lastReply(page)).toContain('Incognito');
  await textOf(await ask(page, 'My newt is called Ozymandias')).toContain('Noted.');
  await screenshot(page, 'chat-view-incognito-reloaded');
  expect(written('Ozymandias')).toEqual([]);
});

it('lasts in the panel through a reload, and a switch of user in another window', async () => {
  let panel = await openPanel(page);
  await say(panel, '/goal --new');
  await panel.getByRole('textbox', { name: 'What are you working towards?' }).fill('done 1');
  await page.keyboard.press('Enter');
  await textOf(panel.locator('.receipt')).toContain('done 1');

  await runCommand(page, 'Sunwell: Incognito Chat');
  await textOf(panel.locator('.top')).toContain('Incognito');
  await reloadWindow(page);
  panel = await webviewFrame(page, '.composer select');
  await textOf(await say(panel, 'My ferret is called Quillon')).toContain('Noted.');

  const other = await workbench.open('other');
  await runCommand(other, 'Sunwell: Switch User');
  await confirm(other, 'Add a user');
  await answer(other, 'name', 'Bo');
  await panel.locator('.welcome').waitFor();
  await other.close();
  await textOf(await say(panel, 'Quillon likes socks')).toContain('Noted.');
  await textOf(panel.locator('.top')).toContain('Incognito');
  expect(written('Quillon')).toEqual([]);

  await button(panel, 'New chat').click();
  await panel.locator('.welcome').waitFor();
  await say(panel, 'My parrot is called Zephyrine');
  expect(written('Zephyrine')).not.toEqual([]);
});
