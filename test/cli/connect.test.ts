import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claudeChat, codexChat } from '../connections/histories';
import { commandLine } from './in-process';

async function withHistories() {
  const cli = await commandLine();
  const client = join(cli.home, 'client');
  mkdirSync(client);
  claudeChat(cli.home, cli.project, 'The shop sells lanterns.');
  claudeChat(cli.home, cli.project, 'The shop ships on Mondays.');
  claudeChat(cli.home, client, 'The client is called Initech.');
  codexChat(cli.home, cli.project, 'The shop has no cart yet.');
  const hasHooks = () => ['.claude/settings.json', '.codex/hooks.json'].map((file) => existsSync(join(cli.home, file)));
  return { ...cli, client, hasHooks };
}

test('without a terminal and without --yes, connect shows the preview and changes nothing', async () => {
  const { run, json, project, home, hasHooks } = await withHistories();
  const { stdout, code } = await run('connect');
  expect(code).toBe(0);
  for (const part of [
    '3 chats of 2 projects',
    `1. ${project} (2 chats)`,
    join(home, '.codex/config.toml'),
    'Add --yes',
  ])
    expect(stdout).toContain(part);
  expect(stdout).not.toContain('Gemini');
  expect(hasHooks()).toEqual([false, false]);
  expect((await json('sync --no-learn')).read).toBe(0);
});

test('a project that is left out is not read, and the choices last until they are taken back', async () => {
  const { json, client, hasHooks } = await withHistories();
  expect((await json('connect claude-code --yes --personal --leave-out', client)).report).toContain('1 chat, left out');
  expect(hasHooks()).toEqual([true, false]);
  const again = await json('connect claude-code --yes');
  expect(again.agents).toMatchObject([{ leftOut: [client], getsPersonalFacts: true, changes: [], isConnected: true }]);
  expect((await json('sync --no-learn')).read).toBe(2);

  const changed = await json('connect claude-code --yes --no-personal --include', client);
  expect(changed.agents).toMatchObject([{ leftOut: [], getsPersonalFacts: false }]);
  expect((await json('sync --no-learn')).read).toBe(1);
  expect((await json('disconnect')).report).toContain('Claude Code is disconnected');
  expect(hasHooks()).toEqual([false, false]);
  expect((await json('disconnect')).report).toBe('No agent is connected.');
});

test('at a terminal each agent needs its own yes, and a number leaves a project out', async () => {
  const { run, json, client, hasHooks } = await withHistories();
  const keyboard = Object.assign(new PassThrough(), { isTTY: true });
  const answers = ['2', 'y', ''];
  // Each question listens anew.
  const typing = setInterval(
    () => keyboard.listenerCount('keypress') > 0 && keyboard.write(`${answers.shift() ?? ''}\n`),
    20,
  );
  const stdin = vi.spyOn(process, 'stdin', 'get').mockReturnValue(keyboard);
  const { isTTY } = process.stdout;
  process.stdout.isTTY = true;
  onTestFinished(() => (clearInterval(typing), stdin.mockRestore(), void (process.stdout.isTTY = isTTY)));
  expect((await run('connect')).stdout).toContain('Nothing was changed for Codex.');
  expect(hasHooks()).toEqual([true, false]);
  expect((await json('connect claude-code')).agents[0].leftOut).toEqual([client]);
});

test('a mistake fails with its cause, and a damaged file holds up no other agent', async () => {
  const { run, home, hasHooks } = await withHistories();
  expect(await run('connect cursor --yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('claude-code, codex'),
  });
  expect(await run('connect --yes --leave-out /no/such')).toMatchObject({
    code: 1,
    stderr: 'There is no project in /no/such.\n',
  });
  expect(hasHooks()).toEqual([false, false]);

  writeFileSync(join(home, '.claude.json'), '{"a":');
  const { code, stdout, stderr } = await run('connect --yes');
  expect([code, ...hasHooks()]).toEqual([1, false, true]);
  expect(stderr).toContain('.claude.json: line 1 is not JSON');
  expect(stdout).toContain('Codex is connected');
  expect(readFileSync(join(home, '.claude.json'), 'utf8')).toBe('{"a":');
});
