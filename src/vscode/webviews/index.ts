import * as vscode from 'vscode';
import type { Host } from '../host';
import { ChatPanel } from './chat-panel';
import type { CodeToAttach } from './chips';

export interface Webviews extends vscode.Disposable {
  openChat(draft?: string): void;
  /** Opens the chat panel and runs a slash command in it: with its chips, or on `only` this code. */
  runInChat(command: string, only?: readonly CodeToAttach[]): void;
  attachToChat(code: readonly CodeToAttach[]): void;
  /** Whether the chat panel is showing this session, and so its receipts. */
  ownsSession(session: string): boolean;
}

const CHAT_VIEW_TYPE = 'sunwell.chat';

/** Each webview's code is imported at its first use, so that activation does not build its schemas. */
export function registerWebviews(host: Host): Webviews {
  let chat: Promise<ChatPanel> | undefined;
  let loadedChat: ChatPanel | undefined;

  function adopt(panel: vscode.WebviewPanel, saved?: unknown): Promise<ChatPanel> {
    panel.onDidDispose(() => (chat = loadedChat = undefined));
    chat = import('./chat-panel').then(({ ChatPanel }) => (loadedChat = new ChatPanel(host, panel, saved)));
    return chat;
  }

  function withChat(use: (panel: ChatPanel) => Promise<void>): void {
    void host.attempt(() => (chat ?? adopt(createChatPanel())).then(use));
  }

  const registrations = vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(
      'sunwell.identityView',
      { resolveWebviewView: async (view) => (await import('./sidebar-view')).showSidebar(host, view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.window.registerWebviewPanelSerializer(CHAT_VIEW_TYPE, {
      async deserializeWebviewPanel(panel, saved) {
        // A background tab is only restored once it is shown, and by then another panel may have been opened.
        if (chat) panel.dispose();
        else await adopt(panel, saved);
      },
    }),
  );

  return {
    openChat: (draft = '') => withChat((panel) => panel.show(draft)),
    runInChat: (command, only) => withChat((panel) => panel.run(command, only)),
    attachToChat: (code) => withChat((panel) => panel.attach(code)),
    ownsSession: (session) => loadedChat?.session === session,
    dispose: () => void registrations.dispose(),
  };
}

function createChatPanel(): vscode.WebviewPanel {
  const column = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
  // A draft is not saved anywhere, so the page has to outlive a switch of tabs.
  return vscode.window.createWebviewPanel(CHAT_VIEW_TYPE, 'Sunwell', column, {
    retainContextWhenHidden: true,
    enableFindWidget: true,
  });
}
