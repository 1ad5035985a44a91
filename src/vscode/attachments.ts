import * as vscode from 'vscode';
import { refusal } from '../base/problem';
import { holdsSecrets } from '../base/secret-files';
import { oneLine, shorten } from '../base/text';
import type { EditorAttachment } from '../protocol/events';

const MOST_BYTES = 512 * 1024;
/** About 300 tokens, which the model reads with every message while the user waits. */
const AMBIENT_CHARACTERS = 1000;
const MOST_PROBLEMS = 20;
const MOST_AMBIENT_PROBLEMS = 3;

/** Not an output channel, the settings, or one of Sunwell's own pages, which hold what was learned. */
const CODE_SCHEMES = ['file', 'untitled', 'vscode-remote', 'vscode-vfs', 'vscode-notebook-cell'];

/** The editor that the user last worked in, if it is still in sight. */
export function editorAtHand(last = vscode.window.activeTextEditor): vscode.TextEditor | undefined {
  const visible = vscode.window.visibleTextEditors.filter(({ document }) => CODE_SCHEMES.includes(document.uri.scheme));
  return visible.find((editor) => editor === last) ?? visible[0];
}

/** What goes with a message unasked: the selection, or else the lines around the cursor. With their problems. */
export function attachmentsOfEditor(editor: vscode.TextEditor): EditorAttachment[] {
  if (!isAttachedUnasked(editor)) return [];
  const { document, selection } = editor;
  if (!selection.isEmpty) return attachmentsOfDocument(document, selection);
  const range = linesAround(document, selection.active.line);
  const text = shorten(document.getText(range), AMBIENT_CHARACTERS);
  if (!text.trim()) return [];
  const label = `Open file ${nameOf(document.uri)}, ${linesIn(range)} of ${document.lineCount}`;
  const problems = problemsOf([[document.uri, vscode.languages.getDiagnostics(document.uri)]], MOST_AMBIENT_PROBLEMS);
  return [{ label, text, kind: 'file', source: sourceOf(document, range) } as const, ...problems].map((attachment) => ({
    ...attachment,
    isAmbient: true,
  }));
}

export function isAttachedUnasked({ document: { uri, isUntitled }, selection }: vscode.TextEditor): boolean {
  const isOfProject = isUntitled || vscode.workspace.getWorkspaceFolder(uri) !== undefined;
  return !holdsSecrets(uri.path) && (isOfProject || !selection.isEmpty);
}

/** A file as the editor has it, or a part of one, and the problems there. */
export async function attachmentsOfFile(uri: vscode.Uri, range?: vscode.Range): Promise<EditorAttachment[]> {
  const name = nameOf(uri);
  const unreadable = (): never => {
    throw refusal(`${name} is not attached: it is missing, or it is not text.`);
  };
  if (!vscode.workspace.textDocuments.some((open) => open.uri.toString() === uri.toString())) {
    const { type, size } = await vscode.workspace.fs.stat(uri).then(undefined, unreadable);
    if (type & vscode.FileType.Directory) return [await listingOf(uri)];
    if (size > MOST_BYTES && !range) throw tooLarge(name);
  }
  return attachmentsOfDocument(await vscode.workspace.openTextDocument(uri).then(undefined, unreadable), range);
}

function attachmentsOfDocument(document: vscode.TextDocument, range?: vscode.Range): EditorAttachment[] {
  const name = nameOf(document.uri);
  const text = document.getText(range).replaceAll('\r\n', '\n');
  if (text.length > MOST_BYTES) throw tooLarge(name);
  const source = sourceOf(document, range);
  const code: EditorAttachment = range
    ? { label: `Selection in ${name}, ${linesIn(range)}`, text, kind: 'selection', source }
    : { label: name, text, kind: 'file', source };
  const diagnostics = vscode.languages.getDiagnostics(document.uri);
  return [
    code,
    ...problemsOf([[document.uri, diagnostics.filter((found) => !range || range.intersection(found.range))]]),
  ];
}

/** Errors, then warnings. Empty if there are none. */
export function problemsOf(
  byFile: readonly (readonly [vscode.Uri, readonly vscode.Diagnostic[]])[],
  most = MOST_PROBLEMS,
): EditorAttachment[] {
  const all = byFile
    .flatMap(([uri, diagnostics]) => diagnostics.map((diagnostic) => ({ uri, diagnostic })))
    .filter(({ diagnostic }) => diagnostic.severity <= vscode.DiagnosticSeverity.Warning)
    .sort((a, b) => a.diagnostic.severity - b.diagnostic.severity);
  const lines = all.slice(0, most).map(({ uri, diagnostic: { range, severity, message } }) => {
    const kind = severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning';
    return `${nameOf(uri)}:${range.start.line + 1}: ${kind}: ${shorten(oneLine(message), 200)}`;
  });
  if (all.length > most) lines.push(`[and ${all.length - most} more]`);
  const [only, another] = new Set(all.map(({ uri }) => nameOf(uri)));
  const label = `Problems in ${another ? 'the workspace' : only}`;
  return only ? [{ label, text: lines.join('\n'), kind: 'context' }] : [];
}

/** Drops repeats, and the open file if the user has attached something: they have said what the message is about. */
export function merged(attachments: readonly EditorAttachment[]): EditorAttachment[] {
  const asked = attachments.filter(({ isAmbient }) => !isAmbient);
  const kept = asked.some(({ kind }) => kind !== 'context') ? asked : attachments;
  return [
    ...new Map(kept.map((attachment) => [`${attachment.label}\n${attachment.source?.uri}`, attachment])).values(),
  ];
}

export function nameOf(uri: vscode.Uri): string {
  return vscode.workspace.asRelativePath(uri);
}

/** "lines 10-24". A selection of whole lines ends at the start of the next. */
export function linesIn({ start, end }: vscode.Range): string {
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return last === start.line + 1 ? `line ${last}` : `lines ${start.line + 1}-${last}`;
}

function linesAround(document: vscode.TextDocument, cursor: number): vscode.Range {
  let [first, last] = [cursor, cursor];
  let room = AMBIENT_CHARACTERS - document.lineAt(cursor).text.length;
  const take = (line: number): boolean => {
    const size = line >= 0 && line < document.lineCount ? document.lineAt(line).text.length + 2 : Infinity;
    const fits = size <= room;
    if (fits) room -= size;
    return fits;
  };
  for (let size = 0; size < last - first + 1;) {
    size = last - first + 1;
    if (take(first - 1)) first--;
    if (take(last + 1)) last++;
  }
  return document.lineAt(first).range.union(document.lineAt(last).range);
}

async function listingOf(folder: vscode.Uri): Promise<EditorAttachment> {
  const entries = await vscode.workspace.fs.readDirectory(folder);
  const names = entries.slice(0, 200).map(([name, type]) => (type & vscode.FileType.Directory ? `${name}/` : name));
  const source = { name: nameOf(folder), uri: folder.toString(), firstLine: 1 };
  return { label: `Files in ${source.name}`, text: names.join('\n'), kind: 'folder', source };
}

function sourceOf({ uri }: vscode.TextDocument, range?: vscode.Range): EditorAttachment['source'] {
  return { name: nameOf(uri), uri: uri.toString(), firstLine: (range?.start.line ?? 0) + 1 };
}

function tooLarge(name: string): Error {
  return refusal(`${name} is not attached: the limit is ${MOST_BYTES / 1024} KB. Select the part that matters.`);
}
