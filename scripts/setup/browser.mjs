import { chromium } from 'playwright-core';
import { requireChromium } from './programs.mjs';

export function launchBrowser() {
  return chromium.launch({ executablePath: requireChromium(), args: ['--disable-gpu', '--disable-quic'] });
}
