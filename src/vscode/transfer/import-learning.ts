import * as vscode from 'vscode';
import { messageOf } from '../../base/problem';
import { count } from '../../base/text';
import { confirm, inform } from '../dialogs';
import type { EditorHost } from '../editor-host';
import { forLabel } from '../plain-text';
import { HistoryFollowing } from './history-following';

const RETRY_MS = 30_000;
/** The few messages that an agent's chat has just gained are not worth a notification. */
const FEWEST_ANNOUNCED = 20;

/** Learns from imported messages in the background, from the time that the core is loaded, and shows how far it is. */
export class ImportLearning implements vscode.Disposable {
  private item?: vscode.StatusBarItem;
  private readonly firstChange: vscode.Disposable;
  private readonly following: HistoryFollowing;
  private isAwaited = false;
  private stopping = new AbortController();
  private running = Promise.resolve();
  private retry?: NodeJS.Timeout;

  constructor(private readonly host: EditorHost) {
    this.following = new HistoryFollowing(host, () => this.resume());
    this.firstChange = host.onChange(() => {
      this.firstChange.dispose();
      this.resume();
    });
  }

  /** After an import by hand, whose end is announced. */
  start(): void {
    this.isAwaited = true;
    this.resume();
  }

  /** Starts afresh, so that what has just been imported takes its place in the order of dates. */
  private resume(): void {
    this.stop();
    const { signal } = (this.stopping = new AbortController());
    this.running = this.running
      .then(() => this.run(signal))
      .catch((error: unknown) => this.host.log.info(messageOf(error)));
  }

  async offerToStop(): Promise<void> {
    const detail =
      'The messages that still wait are dropped. Those of an export can be imported again, and those of an agent can still be searched. What was learned stays.';
    if (!(await confirm('Stop learning from imports?', detail, 'Stop'))) return;
    this.stop();
    await this.running;
    this.item?.hide();
    inform(`Dropped ${count(await (await this.host.core()).discardImports(), 'imported message')}.`);
  }

  dispose(): void {
    this.stop();
    this.firstChange.dispose();
    this.following.dispose();
    this.item?.dispose();
  }

  private stop(): void {
    this.stopping.abort();
    clearTimeout(this.retry);
  }

  private async run(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const { read, waiting, problem } = await (
      await this.host.core()
    ).learnImports({
      signal,
      yieldsToChats: true,
      onProgress: (done, total) =>
        this.show('book', total - done, 'Sunwell learns from imported messages whenever your chats are quiet.'),
    });
    if (signal.aborted) return;
    if (problem) {
      this.show('debug-pause', waiting, `Imported messages are waiting. ${problem.message}`);
      this.retry = setTimeout(() => this.resume(), RETRY_MS);
      return;
    }
    this.item?.hide();
    if (read >= (this.isAwaited ? 1 : FEWEST_ANNOUNCED))
      inform('Sunwell has read all that you imported. The sidebar shows what it learned.');
    this.isAwaited = false;
  }

  private show(icon: string, waiting: number, explanation: string): void {
    this.item ??= vscode.window.createStatusBarItem('sunwell.imports', vscode.StatusBarAlignment.Right);
    this.item.name = 'Sunwell Imports';
    this.item.text = `$(${icon}) ${count(waiting, 'imported message')} to read`;
    this.item.tooltip = `${forLabel(explanation)} Click to stop.`;
    this.item.command = 'sunwell.stopImport';
    this.item.show();
  }
}
