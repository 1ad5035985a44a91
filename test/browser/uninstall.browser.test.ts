import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { cli } from '../../scripts/setup/paths.mjs';
import { filesWith } from '../support/core';
import { scriptedOllama } from '../support/scripted-ollama';
import { reload, runCommand, screenshot, startWorkbench } from '../support/workbench';
import { answer, choosePath, notification } from '../vscode/chat-view';
import { confirm, eventually } from '../webview/driving';

test('uninstall, restart, install: all is back, and Erase reaches every project', async () => {
  const ollama = await scriptedOllama();
  const workbench = await startWorkbench({ settings: { 'sunwell.host': ollama.host } });
  onTestFinished(() => workbench.stop().finally(() => ollama.stop()));
  const home = workbench.env.HOME;
  const profile = dirname(dirname(workbench.globalStorage));
  const kept = (text) =>
    [workbench.globalStorage, join(profile, 'workspaceStorage'), join(home, '.local/share/sunwell')].flatMap((folder) =>
      filesWith(folder, text).filter((path) => /sunwell(?:\.sunwell)?\//.test(path.slice(home.length))),
    );

  let page = await workbench.open('api');
  for (const [text, word] of [
    ['My cat is called Milo', /Remembered.*Milo/],
    ['We deploy with Nomad', /Remembered.*Nomad/],
  ]) {
    await runCommand(page, 'Sunwell: Remember a Fact');
    await answer(page, /Press 'Enter'/, text);
    await notification(page, word);
  }
  expect(kept('Nomad').some((path) => path.includes('workspaceStorage'))).toBe(true);

  // The command line connects, and the next window points the launcher at the extension.
  const inHome = { cwd: home, env: workbench.env };
  await promisify(execFile)(process.execPath, [cli, 'connect', 'gemini', '--yes'], inHome);
  await reload(page);
  const launcher = join(home, '.local/share/sunwell/agents/sunwell-gemini.sh');
  await eventually(() => readFileSync(launcher, 'utf8')).toContain(join(profile, '..', 'extensions'));
  const given = () => {
    const { hooks } = JSON.parse(readFileSync(join(home, '.gemini/settings.json'), 'utf8'));
    const event = { session_id: crypto.randomUUID(), cwd: join(home, 'api'), hook_event_name: 'BeforeAgent' };
    const input = JSON.stringify({ ...event, prompt: 'Do we deploy with Nomad?' });
    return execFileSync('/bin/sh', ['-c', hooks.BeforeAgent[0].hooks[0].command], { ...inHome, input }).toString();
  };
  expect(given()).toContain('Nomad');

  await workbench.uninstall();
  expect(existsSync(workbench.globalStorage)).toBe(false);
  expect(given()).toBe('');
  await workbench.install();

  page = await workbench.open('web');
  await page.locator('.activitybar [aria-label^="Sunwell"]').first().click();
  await runCommand(page, 'Sunwell: Export');
  const exported = join(home, 'export.json');
  await choosePath(page, /^Save /, exported);
  await notification(page, `Saved ${exported}`);
  await screenshot(page, 'reinstalled');
  for (const text of ['Milo', 'Nomad']) expect(filesWith(home, text)).toContain(exported);
  expect(statSync(exported).mode & 0o777).toBe(0o600);
  const recall = [cli, 'recall', 'cat', '--host', ollama.host];
  expect((await promisify(execFile)(process.execPath, recall, inHome)).stdout).toContain('Milo');
  expect(given()).toContain('Nomad');

  await runCommand(page, 'Sunwell: Erase Everything');
  await confirm(page, /erase everything/);
  await notification(page, /erased/i);
  for (const text of ['Milo', 'Nomad']) expect(kept(text)).toEqual([]);
  expect(existsSync(join(home, '.gemini'))).toBe(false);
});
