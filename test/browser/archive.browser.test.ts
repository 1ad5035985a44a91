import { expect, it } from 'vitest';
import { afterFailure, screenshot } from '../support/workbench';
import {
  button,
  confirm,
  countOf,
  newChat,
  openPanel,
  openSidebar,
  overflowing,
  say,
  seriousViolations,
  textOf,
} from '../webview/driving';
import { scriptedWorkbench } from '../webview/scripted-workbench';

const { script, page } = await scriptedWorkbench();

afterFailure(
  () => page,
  () => page.keyboard.press('Escape'),
);

it('finds what was said in passing, shows it as evidence, opens its chat and deletes that', async () => {
  const [panel, sidebar] = [await openPanel(page), await openSidebar(page)];
  script.push('The export times out on large files. Shall I stream the invoice export with Papaya?');
  await say(panel, 'why is this so slow?');
  await say(panel, 'yes, go ahead');
  await newChat(panel);

  const archive = sidebar.getByRole('region', { name: 'Archive', exact: true });
  await archive.getByLabel('Search your chats').fill('invoice export');
  await textOf(archive.locator('.row')).toMatch(
    /The assistant: .*Papaya[^]*yes, go ahead[^]*\d{4}-\d\d-\d\d · Sunwell/,
  );

  const entry = await say(panel, 'add a column to the invoice export');
  await entry.locator('summary', { hasText: '1 passage' }).click();
  const passages = entry.getByRole('list', { name: 'Passages' });
  await textOf(passages).toContain('yes, go ahead');
  await passages.scrollIntoViewIfNeeded();
  await archive.scrollIntoViewIfNeeded();
  await screenshot(page, 'archive');
  for (const frame of [panel, sidebar])
    expect([await seriousViolations(frame), await overflowing(frame)]).toEqual([[], []]);

  await button(passages, 'Open chat').click();
  await textOf(panel.locator('.entry').first()).toContain('why is this so slow?');

  const row = archive.locator('.row', { hasText: 'Papaya' });
  await row.hover();
  await button(row, 'Delete its chat').click();
  await confirm(page, 'Delete');
  await countOf(row).toBe(0);
  await countOf(panel.locator('.entry', { hasText: 'Papaya' })).toBe(0);
});
