import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import { eventually } from '../webview/driving';

/** It has no slash, so that it can also be a file's name. */
export const MARKUP = '**b** <i>"x" $(zap) ![i](x.png) [run](command:sunwell.showLog)';
/** What it would become. */
export const LIVE_MARKUP = 'strong:text-is("b"), i, img[alt="i"], .codicon-zap, a:text-is("run")';

export const visibleText = (locator: Locator) =>
  eventually(async () => (await locator.innerText()).replaceAll('\u200b', '').replace(/\s+/g, ' '));

export async function expectAsText(locator: Locator) {
  await visibleText(locator).toContain(MARKUP);
  expect(await locator.locator(LIVE_MARKUP).count()).toBe(0);
}
