import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Agents } from './agents';
import type { EditorHost } from './editor-host';
import { offerLink } from './transfer/link';

/** Lets the window and the other extensions start first. */
const DELAY_MS = 1500;
const WALKTHROUGHS_READ_MS = 2000;
const HAS_STARTED_BEFORE = 'hasStartedBefore';

/** What follows activation: the greeting, the offers to link a clone and to connect agents, and the learning that an earlier window left pending. */
export function scheduleStartUp(host: EditorHost, agents: Agents, openChat: () => void): vscode.Disposable {
  const greet = process.env.SUNWELL_OPEN_CHAT === '1' ? openChat : () => void host.attempt(() => welcome(host.context));
  const resumeLearning = (): void => void host.attempt(async () => (await host.core()).settle());
  const offer = (): void => void [host.attempt(() => offerLink(host)), host.attempt(() => agents.offer())];
  const timers = [setTimeout(greet), setTimeout(offer, DELAY_MS), setTimeout(resumeLearning, DELAY_MS)];
  return { dispose: () => timers.forEach(clearTimeout) };
}

/**
 * VS Code opens the walkthrough itself after an install from a window, but not after one from the command line. It has
 * one page for walkthroughs, so where it has opened ours already, this opens nothing more.
 */
async function welcome({ globalState, extension }: vscode.ExtensionContext): Promise<void> {
  if (globalState.get(HAS_STARTED_BEFORE)) return;
  await globalState.update(HAS_STARTED_BEFORE, true);
  if (!vscode.workspace.getConfiguration('workbench.welcomePage').get('walkthroughs.openOnInstall')) return;
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
  // VS Code reads extensions' walkthroughs only after one is asked for, and in a new profile shows its own meanwhile.
  await open();
  await sleep(WALKTHROUGHS_READ_MS);
  await open();
}
