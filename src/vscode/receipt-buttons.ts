import * as vscode from 'vscode';
import { SCOPE_NAMES } from '../base/scope-names';
import type { Action } from '../protocol/actions';
import type { Receipt } from '../protocol/events';
import { quoted } from '../protocol/grounds';
import { inform } from './dialogs';
import type { Host } from './host';
import { forLabel, forNotification } from './plain-text';

interface ReceiptButton {
  title: string;
  appliesTo(receipt: Receipt): boolean;
  /** The action and what to say once it is done, or nothing if the user backs out. */
  prepare(receipt: Receipt): Promise<[Action, string] | undefined> | [Action, string];
}

const isSuggested = ({ outcome }: Receipt): boolean => outcome === 'suggested';
const isKept = ({ outcome }: Receipt): boolean => outcome === 'saved' || outcome === 'strengthened';

const BUTTONS: ReceiptButton[] = [
  {
    title: 'Undo',
    appliesTo: (receipt) => !isSuggested(receipt),
    prepare: ({ id, turn, text }) => [{ type: 'undo', id, turn }, `Undone: ${text}`],
  },
  {
    title: 'Edit',
    appliesTo: (receipt) => isKept(receipt) && receipt.isEditable,
    async prepare({ id, text: value }) {
      const text = await vscode.window.showInputBox({ prompt: 'Word it your way', value, ignoreFocusOut: true });
      return text === undefined ? undefined : [{ type: 'edit', id, text }, `Now kept as: ${text}`];
    },
  },
  {
    title: 'Move',
    appliesTo: (receipt) => isKept(receipt) && vscode.workspace.workspaceFolders !== undefined,
    prepare({ id, text, scope: from }) {
      const scope = from === 'global' ? 'workspace' : 'global';
      return [{ type: 'move', id, scope }, `Now kept ${SCOPE_NAMES[scope]}: ${text}`];
    },
  },
  { title: 'Accept', appliesTo: isSuggested, prepare: ({ id, text }) => [{ type: 'accept', id }, `Accepted: ${text}`] },
  {
    title: 'Dismiss',
    appliesTo: isSuggested,
    prepare: ({ id, text }) => [{ type: 'dismiss', id }, `Dismissed: ${text}`],
  },
];

/**
 * One set of buttons for all of `receipts`, since VS Code gives each button in a chat a row of its own. Where several
 * could be meant, a button asks which. What was only inferred gets none: it is in the sidebar.
 */
export function receiptButtons(host: Host, receipts: readonly Receipt[]): { title: string; press(): void }[] {
  // Copies, which follow an edit or a move, so that the next press starts from what is kept now.
  const stated = receipts.filter(({ kind }) => kind !== 'inferred').map((receipt) => ({ ...receipt }));
  return BUTTONS.flatMap((button) => {
    const candidates = stated.filter((receipt) => button.appliesTo(receipt));
    const press = (): void => void host.attempt(() => apply(host, button, candidates));
    return candidates.length > 0 ? [{ title: button.title, press }] : [];
  });
}

export function notifyReceipts(host: Host, receipts: readonly Receipt[]): void {
  const summaries = receipts.filter(({ kind }) => kind !== 'inferred').map(({ summary }) => summary);
  if (summaries.length === 0) return;
  void vscode.window
    .showInformationMessage(forNotification(summaries.join(' · ')), ...receiptButtons(host, receipts))
    .then((button) => button?.press());
}

async function apply(host: Host, button: ReceiptButton, candidates: Receipt[]): Promise<void> {
  const receipt = candidates.length === 1 ? candidates[0] : await chooseReceipt(button.title, candidates);
  const prepared = receipt && (await button.prepare(receipt));
  if (!receipt || !prepared) return;
  const [action, outcome] = prepared;
  const { receipts = [] } = await (await host.core()).act(action);
  if (action.type === 'edit') receipt.text = action.text;
  if (action.type === 'move') receipt.scope = action.scope;
  if (receipts.length > 0) notifyReceipts(host, receipts);
  else inform(outcome);
}

async function chooseReceipt(title: string, receipts: Receipt[]): Promise<Receipt | undefined> {
  const items = receipts.map((receipt) => ({
    label: forLabel(receipt.text),
    description: SCOPE_NAMES[receipt.scope],
    detail: forLabel(quoted(receipt)),
    receipt,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: `${title} which one?` }))?.receipt;
}
