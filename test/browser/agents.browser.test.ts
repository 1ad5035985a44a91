import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeChat, codexChat } from '../connections/histories';
import { filesWith } from '../support/core';
import { scriptedOllama } from '../support/scripted-ollama';
import { screenshot, startWorkbench, webviewFrame } from '../support/workbench';
import { clearNotifications, notification } from '../vscode/chat-view';
import { button, eventually, overflowing, seriousViolations, textOf } from '../webview/driving';

const RULE = 'In this repo, always write database migrations with zebrafish.';

test('from the first offer to a rule in the hook, and out again', async () => {
  const ollama = await scriptedOllama();
  const workbench = await startWorkbench({
    settings: { 'sunwell.host': ollama.host, 'sunwell.learning.readWholeMessage': true },
  });
  onTestFinished(() => workbench.stop().finally(() => ollama.stop()));
  const home = workbench.env.HOME;
  const [shop, client] = [join(home, 'shop'), join(home, 'client')];
  for (const days of [2, 3, 4]) claudeChat(home, shop, `Add table number ${days}. ${RULE}`, days);
  claudeChat(home, client, 'The client is called Initech.');
  codexChat(home, shop, 'Why is the cart empty?');
  const settings = join(home, '.claude', 'settings.json');

  const page = await workbench.open('shop');
  const offer = await notification(page, 'what you keep telling Claude Code and Codex');
  await offer.getByRole('button', { name: 'Preview…' }).click();
  const sidebar = await webviewFrame(page, '.agent-preview');
  const agents = sidebar.getByRole('region', { name: 'Agents' });
  const [claude, codex] = ['Claude Code', 'Codex'].map((name) => agents.getByRole('listitem', { name, exact: true }));
  await textOf(claude).toContain('4 chats of 2 projects');
  await claude.getByLabel('client').uncheck();
  await textOf(claude).toContain('3 chats of 1 project');
  await clearNotifications(page);
  await screenshot(page, 'agents-preview');
  expect([await seriousViolations(sidebar), await overflowing(sidebar), existsSync(settings)]).toEqual([[], [], false]);

  const { reached, release } = ollama.hold('answer');
  await button(claude, 'Connect Claude Code').click();
  await reached;
  await textOf(agents).toContain('Learning from 3 more messages');
  await screenshot(page, 'agents-learning');
  await button(agents, 'Stop').click();
  await textOf(agents).toContain('Stopped.');
  release();
  await button(agents, 'Go On').click();
  await button(agents, 'Show Habits').waitFor();
  await button(codex, 'Connect Codex').click();
  await textOf(codex).toMatch(/1 chat read[^]*until you approve them/);
  await button(agents, 'Show Habits').waitFor();
  await screenshot(page, 'agents-connected');
  expect(filesWith(home, 'Initech')).toEqual([expect.stringContaining('.claude/projects')]);

  // As Claude Code would run it, with nothing on PATH.
  const { command } = JSON.parse(readFileSync(settings, 'utf8')).hooks.UserPromptSubmit[0].hooks[0];
  const event = {
    session_id: 'new',
    cwd: shop,
    hook_event_name: 'UserPromptSubmit',
    prompt: 'Write database migrations',
  };
  const given = execFileSync('/bin/sh', ['-c', command], { input: JSON.stringify(event), env: { PATH: '/nowhere' } });
  expect(given.toString()).toContain('zebrafish');
  await agents.getByText('Given to Claude Code').click();
  await textOf(agents.getByRole('list', { name: 'Given to Claude Code' })).toContain('zebrafish');
  await screenshot(page, 'agents-given');

  await button(claude, 'Disconnect').click();
  await textOf(claude).toContain('not connected');
  await eventually(() => existsSync(settings)).toBe(false);
});
