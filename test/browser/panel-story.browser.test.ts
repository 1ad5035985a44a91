import { afterAll, beforeAll, it } from 'vitest';
import { testHost } from '../support/ollama-server';
import { screenshot, startWorkbench, webviewFrame } from '../support/workbench';
import { button, countOf, openPanel, openSidebar, reloadWindow, resizeSidebar, say, textOf } from '../webview/driving';

let workbench;
beforeAll(async () => {
  workbench = await startWorkbench({
    settings: {
      'sunwell.host': testHost(),
      'sunwell.model': 'smollm2:1.7b',
      // Another model, so that neither prompt pushes the other out of Ollama's cache.
      'sunwell.extractionModel': 'smollm2:360m',
      'workbench.colorTheme': 'Dark Modern',
      'workbench.secondarySideBar.defaultVisibility': 'hidden',
    },
  });
});
afterAll(() => workbench?.stop());

it('is told once in the panel, and a new chat in another folder knows', async () => {
  const first = await workbench.open('orchard');
  let panel = await openPanel(first);
  const told = await say(panel, "I'm Dana, my cat is Milo. Your answers are too long, keep them short");
  await textOf(told.locator('.markdown')).not.toBe('');
  for (const learned of [/brief/i, /Dana/, /Milo/]) await textOf(told.locator('.receipt')).toMatch(learned);

  const sidebar = await openSidebar(first);
  const row = (text) => sidebar.locator('.row:visible', { has: sidebar.locator('.row-text', { hasText: text }) });
  await textOf(row('Dana').locator('.quote')).toContain("I'm Dana");
  await textOf(row('Milo').locator('.quote')).toContain('my cat is Milo');
  await textOf(row(/^Brief$/).locator('.quote')).toMatch(/too long|keep them short/);

  const asked = await say(panel, "what's my cat called?");
  await textOf(asked.locator('.markdown')).toContain('Milo');
  await first.setViewportSize({ width: 1400, height: 850 });
  await resizeSidebar(first, 360);
  await textOf(sidebar.locator('.header')).not.toContain('pending');
  await sidebar.locator('.row').first().hover();
  await screenshot(first, 'panel-story');

  await reloadWindow(first);
  panel = await webviewFrame(first, '.composer select');
  await countOf(panel.locator('.entry')).toBe(2);
  const receipt = panel.locator('.entry').first().locator('.receipt', { hasText: 'Dana' });
  await button(receipt, 'Edit').click();
  await receipt.getByRole('textbox').fill("User's name is Dana Okafor");
  await button(receipt, 'Save').click();
  await textOf(receipt).toContain('Dana Okafor');
  await first.close();

  panel = await openPanel(await workbench.open('harbour'));
  const recalled = await say(panel, "what's my cat called?");
  await textOf(recalled.locator('.markdown')).toContain('Milo');
  await recalled.locator('summary', { hasText: /Used \d memor.*brief/ }).click();
  await textOf(recalled.locator('.recalled')).toContain('my cat is Milo');
  await textOf(recalled.locator('.sent')).toMatch(/## User Interaction Style[^#]*(brief|short|concise)/i);
});
