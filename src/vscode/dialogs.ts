import * as vscode from 'vscode';
import { refusal } from '../base/problem';
import { forNotification } from './plain-text';

export function inform(message: string): void {
  void vscode.window.showInformationMessage(forNotification(message));
}

export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}

/** Says how far a task has come. `fraction` is from 0 to 1, and absent while unknown. */
export type Report = (message: string, fraction?: number) => void;

/** Shows progress with a Cancel button. Gives `undefined` if that was pressed. */
export async function withCancellableProgress<T>(
  title: string,
  task: (report: Report, signal: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: forNotification(title), cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    let shown = 0;
    const report: Report = (message, fraction = shown) => {
      progress.report({ message: forNotification(message), increment: (fraction - shown) * 100 || undefined });
      shown = fraction;
    };
    const signal = signalOf(token);
    try {
      const result = await task(report, signal);
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  });
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

/** Asks for a file or a folder that the core can read, which in a remote window means one on the user's machine. */
export async function chooseLocalPath(options: vscode.OpenDialogOptions): Promise<string | undefined> {
  const [chosen] = (await vscode.window.showOpenDialog(options)) ?? [];
  if (chosen && chosen.scheme !== 'file') {
    throw refusal(`${chosen.path} is not on the machine that Sunwell runs on. Copy it there first.`);
  }
  return chosen?.fsPath;
}
