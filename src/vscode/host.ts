import type * as vscode from 'vscode';
import type { PreloadOptions, Sunwell } from '../app/api';
import type { Fix } from '../base/problem';
import type { Action } from '../protocol/actions';
import type { Change, CommandResult } from '../protocol/events';
import type { Documents } from './documents';

/**
 * What the participant, the palette and the webviews share. `fix`, `present`, `runCommand` and `confirmAndAct` never
 * reject: they show a failure to the user themselves.
 */
export interface Host {
  context: vscode.ExtensionContext;
  documents: Documents;
  /** Loads the core at the first call. Not for use during activation. */
  core(): Promise<Sunwell>;
  /** The core's change feed, plus a `state` change when a setting changes. Listening does not load the core. */
  onChange: vscode.Event<Change>;
  /** Carries out any kind of fix, with progress that can be cancelled. True when it is worth retrying. */
  fix(fix: Fix): Promise<boolean>;
  /** Shows a result outside a chat: as a message, a quick pick, an input box, a document or a diff. */
  present(result: CommandResult): Promise<void>;
  /** Runs a slash command, such as `/identity history`, outside a chat, and presents its result. */
  runCommand(command: string): Promise<void>;
  /** Asks first if the action cannot be taken back, and presents its result. */
  confirmAndAct(action: Action): Promise<void>;
  /** Runs a task, and shows its failure to the user instead of rejecting. */
  attempt<T>(task: () => PromiseLike<T>): Promise<T | undefined>;
  /** Tells the host that a chat has opened: it preloads, and offers once whatever learning lacks. Returns at once. */
  chatOpened(chat?: PreloadOptions): void;
}
