import type { Agent } from '../base/agents';
import { decode } from '../base/decoding';
import { CLAUDE_CODE, promptList } from './claude-code';
import { CODEX } from './codex';
import { COPILOT, copilotFolderOf } from './copilot';
import type { Format, HistoryFile } from './format';
import { GEMINI, geminiFolderOf } from './gemini';
import { forEachLine, parseLine, readPart } from './lines';

export const FORMATS: Record<Agent, Format> = {
  'claude-code': CLAUDE_CODE,
  codex: CODEX,
  gemini: GEMINI,
  copilot: COPILOT,
};

const MOST_LINES_TRIED = 1000;

/** Whether a `.json` file starts as Gemini CLI's chats did. */
export function isOlderHistory(path: string): boolean {
  return /^\s*\{\s*"sessionId"\s*:\s*"[^"]*",\s*"projectHash"/.test(decode(readPart(path, 0, 400)));
}

/** Tells by its first message whose history a file is. */
export async function recognise(path: string, signal: AbortSignal): Promise<HistoryFile | undefined> {
  const candidates: HistoryFile[] = [
    { path, format: promptList(), isShared: true },
    { path, format: CODEX },
    { path, format: COPILOT, folder: () => copilotFolderOf(path) },
    { path, format: CLAUDE_CODE },
    { path, format: GEMINI, folder: () => geminiFolderOf(path) },
  ];
  let found: HistoryFile | undefined;
  let tried = 0;
  await forEachLine(path, 0, signal, ({ bytes }) => {
    const record = parseLine(bytes);
    found = record && candidates.find(({ format }) => format.read(record)?.some(({ kind }) => kind !== 'changed'));
    return !found && ++tried < MOST_LINES_TRIED;
  });
  return found;
}
