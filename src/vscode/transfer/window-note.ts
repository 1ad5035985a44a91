import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type * as vscode from 'vscode';
import { WINDOW_FILE } from '../../base/agents';

/** The desktop editor says beside a window's chats which folder it had open. In a browser it does not, so Sunwell does. */
export async function noteWindow(
  { storageUri }: vscode.ExtensionContext,
  opened: vscode.Uri | undefined,
): Promise<void> {
  if (!storageUri || !opened || existsSync(join(dirname(storageUri.fsPath), WINDOW_FILE))) return;
  const path = join(storageUri.fsPath, WINDOW_FILE);
  if (existsSync(path)) return;
  await mkdir(storageUri.fsPath, { recursive: true, mode: 0o700 });
  await writeFile(path, JSON.stringify({ folder: opened.toString() }), { mode: 0o600 });
}
