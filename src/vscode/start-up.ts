import * as vscode from 'vscode';
import type { EditorHost } from './editor-host';

/** Lets the window and the other extensions start first. */
const DELAY_MS = 1500;
const HAS_STARTED_BEFORE = 'hasStartedBefore';

/** What follows activation: the greeting, and the learning that an earlier window left pending. */
export function scheduleStartUp(host: EditorHost, openChat: () => void): vscode.Disposable {
  const opensChat = process.env.SUNWELL_OPEN_CHAT === '1';
  const timers = [
    setTimeout(() => opensChat && openChat()),
    setTimeout(() => {
      if (!opensChat) void host.attempt(() => welcome(host.context));
      void host.attempt(async () => (await host.core()).settle());
    }, DELAY_MS),
  ];
  return { dispose: () => timers.forEach(clearTimeout) };
}

/** VS Code opens the walkthrough itself after an install from a window, but not after one from the command line. */
async function welcome({ globalState, extension }: vscode.ExtensionContext): Promise<void> {
  if (globalState.get(HAS_STARTED_BEFORE)) return;
  await globalState.update(HAS_STARTED_BEFORE, true);
  const isWanted = vscode.workspace.getConfiguration('workbench.welcomePage').get('walkthroughs.openOnInstall');
  const isOpen = vscode.window.tabGroups.all.some(({ tabs }) => tabs.some(({ label }) => label.endsWith('Sunwell')));
  if (!isWanted || isOpen) return;
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
}
