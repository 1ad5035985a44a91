import { expect, it } from 'vitest';
import { screenshot } from '../support/workbench';
import { button, confirm, countOf, newChat, openPanel, openSidebar, say, send, textOf } from '../webview/driving';
import { scriptedWorkbench } from '../webview/scripted-workbench';

const { page } = await scriptedWorkbench();
const sidebar = await openSidebar(page);
const panel = await openPanel(page);
const dialog = page.locator('.monaco-dialog-box');

it("offers the sentences that mention a memory after the sidebar's Forget", async () => {
  await say(panel, '/remember I am allergic to shellfish');
  await say(panel, 'Is there shellfish in paella? It is for Friday.');
  const memory = sidebar
    .getByRole('region', { name: 'Memories', exact: true })
    .locator('.row', { hasText: 'shellfish' });
  await button(memory, 'Forget').click();
  await confirm(page, 'Forget');
  await textOf(dialog).toContain('Is there shellfish in paella?');
  await screenshot(page, 'forget-offer');
  await confirm(page, 'Erase 1 sentence too');
  await countOf(memory).toBe(0);
  await countOf(panel.locator('.entry', { hasText: 'shellfish' })).toBe(0);
  await textOf(panel.locator('.message')).toBe('It is for Friday.');
});

it('asks in the chat which of two memories is meant', async () => {
  await say(panel, '/remember I take vitamin D');
  await say(panel, '/remember I avoid vitamin C');
  await send(panel, '/forget vitamin D');
  // The panel then shows the chat as it is logged, without the earlier commands.
  const question = panel.locator('.entry').last();
  await textOf(question).toContain('Nothing is erased yet');
  await screenshot(page, 'forget-question');
  await question.getByRole('button', { name: /takes vitamin D/ }).click();
  await textOf(panel.locator('.entry').last()).toContain('Forgot 1 fact');
  await textOf(sidebar.getByRole('region', { name: 'Memories', exact: true }).locator('.row-text')).toMatch(
    /vitamin C/,
  );
});

it('deletes a chat from the history, once that is confirmed', async () => {
  await newChat(panel);
  await say(panel, 'Where is Zanzibar?');
  await button(panel, 'History').click();
  const chats = panel.locator('.sessions li');
  await countOf(chats).toBe(2);
  await screenshot(page, 'history');
  await button(chats.filter({ hasText: 'Zanzibar' }), 'Delete chat').click();
  await confirm(page, 'Delete');
  await textOf(chats).toContain('It is for Friday.');
  await countOf(chats).toBe(1);
  await button(panel, 'History').click();
  expect(await panel.locator('.entry').count()).toBe(0);
});
