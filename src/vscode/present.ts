import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Answer } from '../protocol/actions';
import type { CommandResult, ResultLine } from '../protocol/events';
import { confirm, inform } from './dialogs';
import type { Host } from './host';
import { forLabel, forNotification } from './plain-text';
import { notifyReceipts } from './receipt-buttons';

/** More than this is cut off in a notification, so it opens as a page. */
const NOTIFICATION_CHARACTERS = 240;

/** Shows a command's result where there is no chat to write it in. */
export async function presentResult(host: Host, result: CommandResult): Promise<void> {
  const { lines, choices = [], ask, document, diff, receipts = [] } = result;
  if (document?.isForReading)
    return host.documents.show(document.name, `${asPage(lines)}\n${document.text}`.trimStart());
  if (document) return saveDocument(document);
  if (diff) await host.documents.showDiff(diff);
  if (receipts.length > 0) notifyReceipts(host, receipts);

  if (choices.length > 0 || ask) {
    const next = await chooseNext(result);
    if (next) await (typeof next === 'string' ? host.runCommand(next) : host.confirmAndAct(next));
  } else if (lines.length > 0 && !diff && receipts.length === 0) {
    if (isShort(lines)) inform(asSentences(lines));
    else await host.documents.show(lines.find(({ style }) => style === 'heading')?.text ?? 'Sunwell', asPage(lines));
  }
}

export async function saveDocument({ name, text }: NonNullable<CommandResult['document']>): Promise<void> {
  // Not the open folder, where an export could end up in a commit.
  const defaultUri = vscode.Uri.joinPath(vscode.Uri.file(homedir()), name);
  const target = await vscode.window.showSaveDialog({ defaultUri, title: `Save ${name}` });
  if (!target) return;
  // The editor's own way of writing has no modes, but is the only one to another machine.
  if (target.scheme === 'file') await (await import('../app')).writePrivately(target.fsPath, text);
  else await vscode.workspace.fs.writeFile(target, Buffer.from(text));
  inform(`Saved ${target.fsPath}.`);
}

/** The user's answer, or nothing if they gave none. */
export async function askForText({ prompt, answer }: NonNullable<CommandResult['ask']>): Promise<Answer | undefined> {
  const text = (await vscode.window.showInputBox({ prompt: forNotification(prompt), ignoreFocusOut: true }))?.trim();
  return text ? { ...answer, text } : undefined;
}

/** The command that was chosen, or the answer that was typed. */
async function chooseNext({ lines, choices = [], ask, diff }: CommandResult): Promise<string | Answer | undefined> {
  const [first, ...others] = choices;
  if (!first) return ask && askForText(ask);
  const lead = lines[0]?.style === 'text' ? lines[0] : undefined;
  const rest = lines.filter((line) => line !== lead);
  // One way on is a confirmation, whose warning must be read in full.
  if (lead && others.length === 0 && !ask) {
    return (await confirm(lead.text, asPage(rest), first.label)) ? first.command : undefined;
  }

  const items: (vscode.QuickPickItem & { next?(): string | Promise<Answer | undefined> })[] = [
    ...choices.map(({ label, command }) => ({ label: forLabel(label), next: () => command })),
    ...(ask ? [{ label: `$(edit) ${forLabel(ask.prompt)}`, next: () => askForText(ask) }] : []),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    ...rest.map(({ style, text, detail }) => ({
      label: forLabel(text),
      detail: detail && forLabel(detail),
      kind: style === 'heading' ? vscode.QuickPickItemKind.Separator : vscode.QuickPickItemKind.Default,
    })),
  ];
  // Reading the diff takes the focus.
  const options = { title: 'Sunwell', placeHolder: lead?.text, ignoreFocusOut: diff !== undefined };
  return (await vscode.window.showQuickPick(items, options))?.next?.();
}

function isShort(lines: readonly ResultLine[]): boolean {
  return lines.every(({ style }) => style === 'text') && asSentences(lines).length <= NOTIFICATION_CHARACTERS;
}

function asSentences(lines: readonly ResultLine[]): string {
  return lines.map(({ text, detail }) => (detail ? `${text} (${detail})` : text)).join(' ');
}

function asPage(lines: readonly ResultLine[]): string {
  const written = lines.map(({ style, text, detail }) => {
    const line = { heading: `\n${text}\n${'─'.repeat(text.length)}`, item: `• ${text}`, text }[style];
    return detail ? `${line}\n  ${detail}` : line;
  });
  return `${written.join('\n').trim()}\n`;
}
