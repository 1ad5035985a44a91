import type * as vscode from 'vscode';
import { registerMcpServer } from './vscode/assistants/mcp';
import { registerTools } from './vscode/assistants/tools';
import { EditorHost } from './vscode/editor-host';
import { registerModelProvider } from './vscode/model-provider';
import { registerPalette } from './vscode/palette';
import { registerParticipant } from './vscode/participant';
import { registerPastChats } from './vscode/past-chats';
import { ReceiptFeed } from './vscode/receipt-feed';
import { scheduleStartUp } from './vscode/start-up';
import { registerStatusBar } from './vscode/status-bar';
import { Webviews } from './vscode/webviews';

let host: EditorHost | undefined;

/** Only registers. The core, and with it any file or connection, waits for its first use. */
export function activate(context: vscode.ExtensionContext): void {
  host = new EditorHost(context);
  const webviews = new Webviews(host);
  const receipts = new ReceiptFeed(host, (session) => webviews.ownsSession(session));
  context.subscriptions.push(
    registerTools(host),
    registerMcpServer(host),
    registerModelProvider(host),
    registerParticipant(host, receipts),
    registerPalette(host, webviews),
    registerPastChats(host, (session) => webviews.withChat((chat) => chat.showChat(session))),
    registerStatusBar(host),
    scheduleStartUp(host, () => webviews.withChat((chat) => chat.show())),
  );
}

export async function deactivate(): Promise<void> {
  await host?.stop();
}
