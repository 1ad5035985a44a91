import * as vscode from 'vscode';
import { refusal } from '../base/problem';
import { editorAtHand, nameOf } from './attachments';
import type { Webviews } from './webviews';

/** What a menu hands to its command: an entry of Source Control, or nothing from the palette. */
type Clicked = { resourceUri?: vscode.Uri } | undefined;

/** From the editor's menu, the selection or else the file. From the Explorer's, the file or folder. */
export function reviewCode(panel: Webviews, clicked: unknown): void {
  panel.runInChat('/review', targetOf(clicked));
}

export function addToChat(panel: Webviews, clicked: unknown): void {
  panel.attachToChat(targetOf(clicked));
}

/** All changes, or those of the files that are selected in Source Control. */
export function reviewChanges(panel: Webviews, kind: 'changes' | 'staged', clicked: readonly unknown[]): void {
  const paths = (clicked as Clicked[]).flatMap((entry) => entry?.resourceUri ?? []).map((uri) => `"${nameOf(uri)}"`);
  panel.runInChat([`/review ${kind}`, ...paths].join(' '));
}

function targetOf(clicked: unknown): { uri: vscode.Uri; range?: vscode.Range } {
  const editor = editorAtHand();
  const uri = clicked instanceof vscode.Uri ? clicked : editor?.document.uri;
  if (!uri) throw refusal('Open a file first.');
  const isSelected = editor?.document.uri.toString() === uri.toString() && !editor.selection.isEmpty;
  return { uri, range: isSelected ? editor.selection : undefined };
}
