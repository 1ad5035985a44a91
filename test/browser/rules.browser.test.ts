import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'vitest';
import { screenshot } from '../support/workbench';
import { button, confirm, countOf, openPanel, openSidebar, say, textOf } from '../webview/driving';
import { scriptedWorkbench } from '../webview/scripted-workbench';

const { page, workbench } = await scriptedWorkbench();
const fact = (id, text, mention, more = {}) => ({
  ...{ id, text, topic: 'other', ...more },
  mentions: [{ turn: id, session: 'chat', at: '2025-01-01T12:00:00.000Z', ...mention }],
});
const items = [
  fact('cat', "User's cat is Milo", { quote: 'my cat is Milo' }),
  fact('junk', 'User asks to run the tests again', { quote: 'can you run the tests again' }),
  fact(
    'accepted',
    'Validate each request with zod',
    { quote: 'yes, always', proposal: 'Shall I validate each request with zod?' },
    { topic: 'rule', check: 'passed' },
  ),
];
const folder = join(workbench.globalStorage, 'users', 'default');
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'facts.json'), JSON.stringify({ version: 1, items, erased: [] }));

const sidebar = await openSidebar(page);
const panel = await openPanel(page);
const rowsOf = (name: string) => sidebar.getByRole('region', { name, exact: true }).locator('.row');

it('shows a rule’s paths and last day, and whose words it rests on', async () => {
  await say(panel, "/remember In pkg/old/ don't rename anything until Friday");
  await textOf(rowsOf('Memories')).toMatch(/Only for pkg\/old\/\*\* · until \d+ \w+ \d{4}/);
  await textOf(rowsOf('Memories')).toMatch(/The assistant proposed Shall I validate[^]*You said yes, always/);
  await screenshot(page, 'rules');
});

it('offers once to check older memories, and asks about the doubtful one in the inbox', async () => {
  await button(sidebar, 'Check Memories').click();
  await textOf(rowsOf('Inbox').locator('.row-text')).toBe('User asks to run the tests again');
  await countOf(button(sidebar, 'Check Memories')).toBe(0);
  await page.locator('.quick-input-widget input[type=text]').waitFor();
  await screenshot(page, 'recheck');
  await page.locator('.quick-input-widget input[type=text]').press('Escape');
  await button(rowsOf('Inbox'), 'Forget').click();
  await confirm(page, 'Forget');
  await countOf(rowsOf('Memories')).toBe(3);
});
