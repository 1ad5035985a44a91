import { isImportedChat } from '../protocol/passages';
import { chatOf, isArchived } from './cutting';
import type { Turn } from './session';
import type { SessionLogs } from './session-logs';

/** The turns of every imported chat, oldest first. A log that cannot be read hides no other. */
export async function importedTurns(logs: SessionLogs): Promise<Turn[]> {
  const turns: Turn[][] = [];
  for (const id of await logs.imports()) turns.push((await logs.read(id).catch(() => undefined))?.turns ?? []);
  return turns.flat().filter(isArchived);
}

/** Of one chat, Sunwell's own or an imported one. Empty if there is no such chat. */
export async function turnsOfChat(logs: SessionLogs, chat: string): Promise<Turn[]> {
  if (isImportedChat(chat)) return (await importedTurns(logs)).filter((turn) => chatOf(turn) === chat);
  return (await logs.list()).includes(chat) ? (await logs.read(chat)).turns : [];
}

/** Removes turns from whichever logs hold them. */
export async function removeTurns(logs: SessionLogs, turns: readonly Turn[]): Promise<void> {
  const ids = new Set(turns.map(({ id }) => id));
  for (const log of new Set(turns.map(({ session }) => session))) await logs.removeTurns(log, ({ id }) => ids.has(id));
}
