import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { repository } from '../project/repository';
import { scriptedOllama } from '../support/scripted-ollama';
import { afterFailure, runCommand, screenshot, startWorkbench } from '../support/workbench';
import { ask, pageText, pick } from '../vscode/chat-view';
import {
  button,
  countOf,
  eventually,
  newChat,
  openPanel,
  say,
  seriousViolations,
  statusOf,
  textOf,
} from '../webview/driving';

const CART =
  'export function total(prices) {\n  let sum;\n  for (const price of prices) sum += price;\n  return sum;\n}\n';

let folder, ollama, workbench, page, panel;
const lastMessage = () => ollama.chats().at(-1).messages.at(-1).content;
const cursor = () => textOf(page.locator('[id="status.editor.selection"]'));
const codeLine = (text) => page.locator('.editor-instance .view-line', { hasText: text });

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'sunwell-'));
  repository(folder, { 'tax.js': 'export const RATE = 0.2;\n' }).write({ 'cart.js': CART, 'yarn.lock': '#\n' });
  ollama = await scriptedOllama();
  ollama.models[0].hasTools = true;
  ollama.reply = ({ messages }) => {
    const { content } = messages.at(-1);
    if (content.includes('Look it up')) return { toolCalls: [['search', { query: 'RATE' }]] };
    return content.includes('Find the bugs') ? 'Line 2: `sum` starts undefined.\nLine 40: invented.' : 'Fine.';
  };
  workbench = await startWorkbench({
    settings: {
      'sunwell.host': ollama.host,
      'editor.fontSize': 11,
      // Or a language server would start, and take most of the time.
      'files.associations': { '*.js': 'plaintext' },
      'editor.minimap.enabled': false,
    },
  });
  page = await workbench.open(folder);
  await page.getByRole('treeitem', { name: 'cart.js' }).dblclick();
  await codeLine('return').waitFor();
  panel = await openPanel(page);
});
afterFailure(
  () => page,
  () => page.keyboard.press('Escape'),
);
afterAll(async () => {
  await workbench?.stop();
  await ollama?.stop();
  rmSync(folder, { recursive: true, force: true });
});

it('sends what the chips show, and says what the model looked up', async () => {
  await textOf(panel.locator('.chip.ambient')).toContain('cart.js');
  await say(panel, 'What does this do?');
  expect(lastMessage()).toContain('let sum;');
  await textOf(panel.locator('.context-meter')).toMatch(/\d%/);

  await button(panel, 'Remove cart.js').click();
  await countOf(panel.locator('.chip')).toBe(0);
  await textOf(await say(panel, 'Look it up')).toContain('Looked at: Search for "RATE"');
  expect(lastMessage()).toContain('tax.js:1');
  expect(JSON.stringify(ollama.chats().at(-1))).not.toContain('let sum;');

  for (const [index, offer] of ['tax.js', 'Changes'].entries()) {
    await button(panel, 'Attach').click();
    await pick(page, offer);
    await countOf(panel.locator('.chip')).toBe(index + 1);
  }
  await textOf(await say(panel, 'And now?')).toContain('Sent with: tax.js · Diff of the uncommitted changes');
  expect(lastMessage()).toMatch(/RATE = 0.2.*\+ {2}let sum;/s);
  await screenshot(page, 'code-chips');
});

it('reviews the changes, with findings that open their lines', async () => {
  await newChat(panel);
  await runCommand(page, 'Sunwell: Review Uncommitted Changes');
  const entry = panel.locator('.entry');
  await statusOf(entry).toBe('done');
  await textOf(entry).toMatch(/Reviewed 1 of 2 files.*lock file: yarn.lock/s);
  await textOf(entry.locator('.place')).toBe('cart.js:2');
  await entry.locator('.place').click();
  await cursor().toContain('Ln 2,');

  await entry.locator('summary').click();
  await textOf(entry.locator('.layers')).toMatch(/Soul\s+\d+.*Tool results\s+[1-9]/s);
  await textOf(entry.locator('.sent')).toContain('2:+   let sum;');
  expect(await seriousViolations(panel)).toEqual([]);
  await screenshot(page, 'code-review');
});

it('reviews the selection, and reopens that chat with its mode and its rating', async () => {
  await newChat(panel);
  await codeLine('let sum').click();
  await page.keyboard.press('ControlOrMeta+L');
  await textOf(panel.locator('.chip')).toContain('cart.js:2');
  await runCommand(page, 'Sunwell: Review Selection or File');
  await statusOf(panel.locator('.entry')).toBe('done');
  expect(lastMessage()).toMatch(/:\n2: {3}let sum;\n<\/attached>/);

  await button(panel, 'Good reply').click();
  await say(panel, '/mode brainstorm');
  await newChat(panel);
  const mode = () => eventually(() => panel.getByLabel('Mode', { exact: true }).inputValue());
  await mode().toBe('');
  await button(panel, 'History').click();
  await panel.locator('.sessions button').first().click();
  await mode().toBe('brainstorm');
  expect(await button(panel, 'Good reply').getAttribute('aria-pressed')).toBe('true');
});

it('reviews in the Chat view, with links to the line and to every request', async () => {
  await page.getByRole('tab', { name: 'cart.js' }).click();
  const reply = await ask(page, '/review cart.js tax.js');
  const anchors = reply.locator('.chat-inline-anchor-widget');
  await textOf(anchors).toMatch(/^cart.js:2\nWhy this answer$/);
  await anchors.first().click();
  await cursor().toContain('Ln 2,');
  await anchors.last().click();
  expect(await pageText(page, 'Layers')).toMatch(/Layers of request 1 of 2.*Soul \d+ tokens/);
  await screenshot(page, 'code-participant');
});
