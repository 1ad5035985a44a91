import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Agent } from '../base/agents';
import { hookCommand, LAUNCHER_NAME, serverCommand } from './commands';
import { LAST, type Path, valueAt } from './editing';

/** The hook keeps a far shorter deadline itself. Codex asks for approval again if this changes. */
export const HOOK_SECONDS = 10;

export const filesSchema = z.object({ hooks: z.string(), mcp: z.string().optional() });
/** The agent's configuration files. Copilot Chat needs none for MCP, since the extension offers it the server. */
export type Files = z.infer<typeof filesSchema>;

/** One thing that Sunwell needs in an agent's configuration. */
export interface Entry {
  kind: 'hook' | 'server';
  file: string;
  /** The list of an event's hooks, or the server's own key. */
  at: Path;
  addAt: Path;
  value: object;
  /** Where the file has an entry that Sunwell made, and whether it is this one. */
  find(data: unknown): { path: Path; isCurrent: boolean }[];
}

export function filesOf(agent: Agent, home: string): Files {
  switch (agent) {
    case 'claude-code':
      return {
        hooks: join(home, 'settings.json'),
        mcp: join(
          process.env.CLAUDE_CONFIG_DIR || home !== join(homedir(), '.claude') ? home : homedir(),
          '.claude.json',
        ),
      };
    case 'codex':
      return { hooks: join(home, 'hooks.json'), mcp: join(home, 'config.toml') };
    case 'gemini':
      return { hooks: join(home, 'settings.json'), mcp: join(home, 'settings.json') };
    case 'copilot':
      return { hooks: join(homedir(), '.copilot', 'hooks', 'sunwell.json') };
  }
}

export function entriesOf(agent: Agent, files: Files, launcher: string): Entry[] {
  const events = ['SessionStart', agent === 'gemini' ? 'BeforeAgent' : 'UserPromptSubmit'];
  const hooks = events.map((event) => hookEntry(agent, files.hooks, event, launcher));
  return files.mcp ? [...hooks, serverEntry(agent, files.mcp, launcher)] : hooks;
}

function hookEntry(agent: Agent, file: string, event: string, launcher: string): Entry {
  const at = ['hooks', event];
  const command = hookCommand(agent, launcher);
  const hook = { type: 'command', command, timeout: HOOK_SECONDS * (agent === 'gemini' ? 1000 : 1) };
  const hasGroups = agent !== 'copilot';
  return {
    kind: 'hook',
    file,
    at,
    addAt: [...at, LAST],
    value: hasGroups ? { hooks: [hook] } : hook,
    find(data) {
      const listed = itemsAt(data, at);
      const paths = hasGroups ? listed.flatMap((group) => itemsAt(data, [...group, 'hooks'])) : listed;
      return paths.flatMap((path) => {
        const found = valueAt(data, [...path, 'command']);
        return typeof found === 'string' && LAUNCHER_NAME.test(found) ? { path, isCurrent: found === command } : [];
      });
    },
  };
}

function serverEntry(agent: Agent, file: string, launcher: string): Entry {
  const at = [agent === 'codex' ? 'mcp_servers' : 'mcpServers', 'sunwell'];
  const value = serverCommand(launcher);
  return {
    kind: 'server',
    file,
    at,
    addAt: at,
    value,
    find(data) {
      const found = JSON.stringify(valueAt(data, [...at, 'args']) ?? []);
      return LAUNCHER_NAME.test(found) ? [{ path: at, isCurrent: found === JSON.stringify(value.args) }] : [];
    },
  };
}

function itemsAt(data: unknown, path: Path): Path[] {
  const list = valueAt(data, path);
  return Array.isArray(list) ? list.map((_, index) => [...path, index]) : [];
}
