import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { type Agent, AGENTS } from '../base/agents';
import { editorFolders } from '../project/default-store';
import { listFolder } from '../storage/files';

export interface Home {
  agent: Agent;
  /** `~/.claude`, `~/.codex` or `~/.gemini`, unless a variable moves it. For Copilot Chat, the editor's `User` folder. */
  folder: string;
  /** Whether the agent has been used on this machine. */
  isFound: boolean;
}

/** Looks only at the names of files, so it needs no consent. If `storage` is an editor's, Copilot Chat is that editor's. */
export async function homeOf(agent: Agent, storage?: string): Promise<Home> {
  if (agent === 'copilot') return copilotHome(storage);
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME } = process.env;
  const folders = {
    'claude-code': CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
    codex: CODEX_HOME || join(homedir(), '.codex'),
    gemini: join(GEMINI_CLI_HOME || homedir(), '.gemini'),
  };
  const folder = resolve(folders[agent]);
  return { agent, folder, isFound: existsSync(folder) };
}

export function homes(storage?: string): Promise<Home[]> {
  return Promise.all(AGENTS.map((agent) => homeOf(agent, storage)));
}

async function copilotHome(storage?: string): Promise<Home> {
  const own = storage && userFolderAround(storage);
  const candidates: [string, ...string[]] = own ? [own] : editorFolders();
  for (const folder of candidates) if (await hasChats(folder)) return { agent: 'copilot', folder, isFound: true };
  return { agent: 'copilot', folder: candidates[0], isFound: false };
}

/** An extension's store is in `User/globalStorage/`, or with a profile in `User/profiles/ID/globalStorage/`. */
function userFolderAround(storage: string): string | undefined {
  if (basename(dirname(storage)) !== 'globalStorage') return undefined;
  const profile = dirname(dirname(storage));
  return basename(dirname(profile)) === 'profiles' ? dirname(dirname(profile)) : profile;
}

async function hasChats(user: string): Promise<boolean> {
  const workspaces = await listFolder(join(user, 'workspaceStorage')).catch(() => []);
  return [
    join('globalStorage', 'github.copilot-chat'),
    join('globalStorage', 'emptyWindowChatSessions'),
    ...workspaces.map((workspace) => join('workspaceStorage', workspace, 'chatSessions')),
  ].some((sign) => existsSync(join(user, sign)));
}
