import { stat } from 'node:fs/promises';
import type { Agent } from '../base/agents';
import type { HistoryFile } from './format';
import { FORMATS } from './formats';
import { Places } from './places';
import { folderOfChat, readTranscript } from './transcript';

export interface SurveyedProject {
  /** What a connection's `leftOut` takes. */
  root: string;
  chats: number;
  /** When its newest chat was last written to. */
  lastAt: string;
  /** Its folder is gone, or is not on this machine. */
  isMissing: boolean;
}

/** The projects in an agent's history, the one with the most chats first. It stores nothing, and reads little of each chat. */
export async function survey(
  agent: Agent,
  home: string,
  signal: AbortSignal = new AbortController().signal,
): Promise<SurveyedProject[]> {
  const places = new Places();
  const projects = new Map<string, SurveyedProject>();
  for (const file of await FORMATS[agent].find(home)) {
    // What cannot be read is reported when it is to be read.
    const chats = await chatsIn(file, signal).catch(() => []);
    signal.throwIfAborted();
    for (const { folder, atMs } of chats) {
      const { root, isMissing } = await places.projectOf(folder);
      const at = new Date(Math.max(0, Math.min(atMs, Date.now()))).toISOString();
      const known = projects.get(root) ?? { chats: 0, lastAt: at, isMissing };
      const lastAt = at > known.lastAt ? at : known.lastAt;
      projects.set(root, { root, chats: known.chats + 1, lastAt, isMissing: isMissing && known.isMissing });
    }
  }
  return [...projects.values()].sort((a, b) => b.chats - a.chats || a.root.localeCompare(b.root));
}

async function chatsIn(file: HistoryFile, signal: AbortSignal): Promise<{ folder: string; atMs: number }[]> {
  const stats = await stat(file.path);
  if (!stats.isFile()) return [];
  if (!file.isShared) {
    const folder = await folderOfChat(file, signal);
    return folder ? [{ folder, atMs: stats.mtimeMs }] : [];
  }
  const { said } = await readTranscript(file, undefined, { signal });
  const lastMessages = new Map(said.map((message) => [message.chat, message]));
  return [...lastMessages.values()].flatMap(({ folder, atMs }) => (folder ? { folder, atMs } : []));
}
