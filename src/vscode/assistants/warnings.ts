import * as vscode from 'vscode';
import type { Problem } from '../../base/problem';
import type { Host } from '../host';
import { forNotification } from '../plain-text';

const shown = new Set<string>();

/** Shows a problem with the button that fixes it. An agent calls in a loop, so one that is turned down stays away. */
export async function warnOnce(host: Host, { message, fix }: Problem): Promise<void> {
  if (shown.has(message)) return;
  shown.add(message);
  const pressed = await vscode.window.showWarningMessage(forNotification(message), ...(fix ? [fix.label] : []));
  if (pressed && fix && (await host.fix(fix))) shown.delete(message);
}
