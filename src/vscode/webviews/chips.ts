import { basename } from 'node:path';
import * as vscode from 'vscode';
import { type Problem, problemOf, refusal } from '../../base/problem';
import { changesOf, diffAttachment } from '../../project/changes';
import type { EditorAttachment } from '../../protocol/events';
import type { Chip } from '../../protocol/webview-chat';
import {
  attachmentsOfEditor,
  attachmentsOfFile,
  isAttachedUnasked,
  linesIn,
  merged,
  nameOf,
  problemsOf,
} from '../attachments';
import { forLabel } from '../plain-text';
import { PROJECT } from '../workspace';
import type { CodeTarget } from './code-target';

/** A file, or a part of one. */
export interface CodeToAttach {
  uri: vscode.Uri;
  range?: vscode.Range;
}

export interface Collected {
  attachments: EditorAttachment[];
  warnings: Problem[];
}

interface Source extends Chip {
  /** Called for each message, so that the model sees the code as it is now. */
  read: (signal: AbortSignal) => EditorAttachment[] | Promise<EditorAttachment[]>;
}

const MOST_CHIPS = 20;
const MOST_FILES_OFFERED = 5000;

const DIFF: Source = {
  id: 'diff',
  icon: 'git-compare',
  label: 'Changes',
  title: 'The uncommitted changes',
  read: async (signal) => [
    { ...(await diffAttachment(await changesOf(PROJECT, { kind: 'working' }, signal))), kind: 'diff' },
  ],
};

const PROBLEMS: Source = {
  id: 'problems',
  icon: 'warning',
  label: 'Problems',
  title: "The workspace's errors and warnings",
  read: () => problemsOf(vscode.languages.getDiagnostics()),
};

/** What goes with the panel's messages: one chip that follows the editor, and those that the user added. */
export class Chips {
  private added: Source[] = [];
  /** The editor's chip stays away until it would be another. */
  private dismissed?: string;
  private posted = '';

  constructor(
    private readonly target: CodeTarget,
    private readonly post: (chips: Chip[]) => void,
  ) {}

  show({ always = false } = {}): void {
    const chips = this.sources().map(({ read, ...chip }) => chip);
    if (always || JSON.stringify(chips) !== this.posted) this.post(chips);
    this.posted = JSON.stringify(chips);
  }

  /** What the chips stand for, or else `only` these. One that cannot be read is a warning. */
  async collect(signal: AbortSignal, only?: readonly CodeToAttach[]): Promise<Collected> {
    if (only) {
      // A failure is no warning here: without its code, a review would turn to something else.
      const read = await Promise.all(only.map(({ uri, range }) => attachmentsOfFile(uri, range)));
      return { attachments: read.flat(), warnings: [] };
    }
    const collected: Collected = { attachments: [], warnings: [] };
    for (const source of this.sources()) {
      try {
        collected.attachments.push(...(await source.read(signal)));
      } catch (error) {
        if (!signal.aborted) collected.warnings.push(problemOf(error));
      }
    }
    return { ...collected, attachments: merged(collected.attachments) };
  }

  addCode(code: readonly CodeToAttach[]): void {
    for (const one of code) this.add(sourceOf(one));
  }

  async choose(): Promise<void> {
    const source = (
      await vscode.window.showQuickPick(this.offers(), { placeHolder: 'Attach', matchOnDescription: true })
    )?.source;
    if (source) this.add(source);
  }

  remove(id: string): void {
    if (id === this.ofEditor()?.id) this.dismissed = id;
    this.added = this.added.filter((source) => source.id !== id);
    this.show();
  }

  clear(): void {
    this.added = [];
    this.dismissed = undefined;
    this.show();
  }

  private add(source: Source): void {
    const others = this.added.filter(({ id }) => id !== source.id);
    if (others.length >= MOST_CHIPS) throw refusal(`A message can have at most ${MOST_CHIPS} attachments.`);
    this.added = [...others, source];
    this.show();
  }

  private sources(): Source[] {
    const following = this.ofEditor();
    if (!following || [this.dismissed, ...this.added.map(({ id }) => id)].includes(following.id)) return this.added;
    const isDisplaced = following.isAmbient && this.added.some((source) => source !== PROBLEMS);
    return isDisplaced ? this.added : [following, ...this.added];
  }

  private ofEditor(): Source | undefined {
    const { editor } = this.target;
    if (!editor || !isAttachedUnasked(editor)) return undefined;
    const { document, selection } = editor;
    const read = (): EditorAttachment[] => attachmentsOfEditor(editor);
    if (!selection.isEmpty) return { ...sourceOf({ uri: document.uri, range: selection }), read };
    const title = `The lines around the cursor in ${nameOf(document.uri)}, for a local model`;
    return {
      ...sourceOf({ uri: document.uri }),
      id: `open ${document.uri.toString()}`,
      icon: 'eye',
      title,
      isAmbient: true,
      read,
    };
  }

  private async offers(): Promise<(vscode.QuickPickItem & { source: Source })[]> {
    const { editor } = this.target;
    const uri = editor?.document.uri;
    const selection = uri && !editor.selection.isEmpty ? [sourceOf({ uri, range: editor.selection })] : [];
    const found = await vscode.workspace.findFiles('**/*', '**/{node_modules,.git}/**', MOST_FILES_OFFERED);
    const files = [...(uri ? [uri] : []), ...found.sort((a, b) => a.path.localeCompare(b.path))].map((file) =>
      sourceOf({ uri: file }),
    );
    const unique = new Map([...selection, DIFF, PROBLEMS, ...files].map((source) => [source.id, source]));
    return [...unique.values()].map((source) => ({
      label: `$(${source.icon}) ${forLabel(source.label)}`,
      description: forLabel(source.title),
      source,
    }));
  }
}

function sourceOf({ uri, range }: CodeToAttach): Source {
  const lines = range ? linesIn(range) : '';
  return {
    id: `${uri.toString()} ${lines}`,
    icon: range ? 'selection' : 'file',
    label: basename(uri.path) + lines.replace(/^\D+/, ':'),
    title: range ? `Selection in ${nameOf(uri)}, ${lines}` : nameOf(uri),
    read: () => attachmentsOfFile(uri, range),
  };
}
