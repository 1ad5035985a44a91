import { describe, expect, it } from 'vitest';
import { filesWith } from '../support/core';
import { afterFailure, runCommand, screenshot, webviewFrame } from '../support/workbench';
import { answer, ask, clearNotifications, lastReply, notification, pick } from '../vscode/chat-view';
import {
  button,
  countOf,
  openPanel,
  openSidebar,
  reloadWindow,
  say,
  seriousViolations,
  textOf,
} from '../webview/driving';
import { scriptedWorkbench } from '../webview/scripted-workbench';
import { fact, seed } from '../webview/seed';

const { workbench, page } = await scriptedWorkbench();
const sidebar = await openSidebar(page);
const section = (name) => sidebar.getByRole('region', { name, exact: true });
const row = (name, text) => section(name).locator('.row:visible', { hasText: text });
const field = (name) => sidebar.getByRole('textbox', { name, exact: true });

async function undo(text) {
  await button(await notification(page, text), 'Undo').click();
}

afterFailure(
  () => page,
  () => page.keyboard.press('Escape'),
);

it('takes the text of an input box as a goal, and undoes a drop', async () => {
  await button(sidebar, 'Add a goal').click();
  await field('New goal').fill('Back up the legacy tables');
  await page.keyboard.press('Enter');
  await row('Agenda', 'Back up').waitFor();
  await runCommand(page, 'Sunwell: Set a Goal');
  await pick(page, 'Set a goal');
  await answer(page, 'What are you working towards?', 'Drop the legacy tables');
  await countOf(row('Agenda', 'legacy tables')).toBe(2);
  await button(row('Agenda', 'Back up'), 'Drop').click();
  await countOf(row('Agenda', 'legacy tables')).toBe(1);
  await undo('Goal dropped');
  await countOf(row('Agenda', 'legacy tables')).toBe(2);
  await clearNotifications(page);
});

it('asks whether a fact replaces another, lists the retired one and restores it', async () => {
  await seed(workbench, 'facts', [
    fact('oslo', 'User lives in Oslo', 'I live in Oslo', { days: 3 }),
    { ...fact('porto', 'User lives in Porto', 'I live in Porto', { days: 1 }), mayReplace: ['oslo'] },
  ]);
  await row('Inbox', 'replace').waitFor();
  await screenshot(page, 'sidebar-question');
  await button(row('Inbox', 'Porto'), 'Replace').click();
  await button(sidebar, 'Show what is retired').click();
  await textOf(row('Memories', 'Oslo')).toContain('Retired by: User lives in Porto');
  await screenshot(page, 'sidebar-retired');
  expect(await seriousViolations(sidebar)).toEqual([]);
  await button(row('Memories', 'Oslo'), 'Restore').click();
  await textOf(section('Memories').locator('.row-text')).toBe('User lives in Porto');
  await button(sidebar, 'Show what is retired').click();
  await textOf(row('Memories', 'Oslo')).toContain('you restored it');
  await clearNotifications(page);
});

it("keeps a mode's prompt from a second mode of its name, from Escape and from an edit", async () => {
  await button(sidebar, 'Add a mode').click();
  await field('Name').fill('Brainstorm');
  await field('Prompt').fill('Go wild.');
  await page.keyboard.press('Enter');
  await textOf(sidebar.getByRole('form')).toContain('There is already a mode');
  await page.keyboard.press('Escape');
  await textOf(sidebar.getByRole('form')).toContain('Discard what you typed?');
  await screenshot(page, 'sidebar-discard');
  await button(sidebar, 'Discard').click();

  await sidebar.getByRole('tab', { name: 'Brainstorm' }).click();
  await button(sidebar, 'Edit this mode').click();
  await field('Prompt').fill('Go wild.');
  await page.keyboard.press('Enter');
  await textOf(sidebar.getByRole('tabpanel').locator('.guide')).toContain('Go wild.');
  await undo('Changed the mode');
  await textOf(sidebar.getByRole('tabpanel').locator('.guide')).toContain('This is a brainstorm');
  await clearNotifications(page);
});

describe('an incognito chat', () => {
  const written = (text) =>
    filesWith(workbench.globalStorage.replace(/globalStorage.*/, ''), text).filter((path) =>
      path.includes('sunwell.sunwell'),
    );

  it('in the panel lasts through a reload and what another window does', async () => {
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
    await screenshot(page, 'panel-incognito-reloaded');

    const other = await workbench.open('other');
    await runCommand(other, 'Sunwell: Switch User');
    await pick(other, 'Add a user');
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

  it('in the Chat view lasts through a reload', async () => {
    await textOf(await ask(page, '/incognito')).toContain('Incognito');
    await reloadWindow(page);
    await textOf(lastReply(page)).toContain('Incognito');
    await textOf(await ask(page, 'My newt is called Ozymandias')).toContain('Noted.');
    await screenshot(page, 'chat-view-incognito-reloaded');
    expect(written('Ozymandias')).toEqual([]);
  });
});
