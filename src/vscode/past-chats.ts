import * as vscode from 'vscode';
import { isImportedChat, showChatCommand } from '../protocol/passages';
import { confirm } from './dialogs';
import { SCHEME } from './documents';
import type { Host } from './host';

const OPEN = 'sunwell.openPastChat';

/** Makes a passage lead to its chat: Sunwell's own in the panel, and an imported one as a page. */
export function registerPastChats(host: Host, showInPanel: (chat: string) => void): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.commands.registerCommand(OPEN, (chat: string) =>
      isImportedChat(chat) ? host.runCommand(showChatCommand(chat)) : showInPanel(chat),
    ),
    vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, { provideDocumentLinks: linksIn }),
  );
}

export function openPastChat(chat: string): Thenable<unknown> {
  return vscode.commands.executeCommand(OPEN, chat);
}

export function confirmDeletingChat(): Promise<boolean> {
  const detail = 'Its messages and replies are erased for good. What Sunwell has learned from it stays.';
  return confirm('Delete this chat?', detail, 'Delete');
}

/** "Why this answer" is plain text in the Chat view, with the command that shows each passage's chat. */
function linksIn(page: vscode.TextDocument): vscode.DocumentLink[] {
  const commands = page.getText().matchAll(new RegExp(`${showChatCommand('')}([\\w-]{1,100})`, 'g'));
  return [...commands].map(({ index, 0: command, 1: chat }) => ({
    range: new vscode.Range(page.positionAt(index), page.positionAt(index + command.length)),
    target: vscode.Uri.parse(`command:${OPEN}?${encodeURIComponent(JSON.stringify([chat]))}`),
    tooltip: 'Open this chat',
  }));
}
