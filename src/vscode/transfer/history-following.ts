import * as vscode from 'vscode';
import { messageOf } from '../../base/problem';
import type { EditorHost } from '../editor-host';

const INTERVAL_MS = 20_000;
/** Less than this is read before anyone could see a sign of it. */
const SHOWN_FROM_BYTES = 20 * 2 ** 20;

/**
 * Reads the connected agents' histories as they grow, from the time that the core is loaded. It polls: a look at the
 * files' sizes is cheap, and there may be more folders than a system can watch.
 */
export class HistoryFollowing implements vscode.Disposable {
  private readonly stopping = new AbortController();
  private readonly changes: vscode.Disposable;
  private timer?: NodeJS.Timeout;
  private item?: vscode.StatusBarItem;
  private messages?: number;
  private lastFailure?: string;

  /** `onNewMessages` is told whoever read them: this window, another, or the command line. */
  constructor(
    private readonly host: EditorHost,
    private readonly onNewMessages: () => void,
    private readonly isHeld: () => boolean,
  ) {
    this.changes = host.onChange(({ type }) => {
      this.timer ??= setTimeout(() => void this.follow());
      if (type === 'state') void this.lookForNew().catch(() => undefined);
    });
  }

  dispose(): void {
    this.stopping.abort();
    clearTimeout(this.timer);
    this.changes.dispose();
    this.item?.dispose();
  }

  private async follow(): Promise<void> {
    const { signal } = this.stopping;
    try {
      const onProgress = (done: number, total: number): void => this.show(done, total);
      if (!this.isHeld()) await (await this.host.core()).sync({ signal, onProgress, isOptional: true });
      await this.lookForNew();
    } catch (error) {
      if (!signal.aborted && messageOf(error) !== this.lastFailure)
        this.host.log.warn(`The agents' histories are not being read: ${messageOf(error)}`);
      this.lastFailure = messageOf(error);
    }
    if (signal.aborted) return;
    this.item?.hide();
    this.timer = setTimeout(() => void this.follow(), INTERVAL_MS);
  }

  private async lookForNew(): Promise<void> {
    const statuses = Object.values(await (await this.host.core()).historyStatus());
    const [before, now] = [this.messages, statuses.reduce((sum, { messages }) => sum + messages, 0)];
    this.messages = now;
    if (before !== undefined && now > before && !this.stopping.signal.aborted) this.onNewMessages();
  }

  private show(done: number, total: number): void {
    if (total < SHOWN_FROM_BYTES) return;
    this.item ??= vscode.window.createStatusBarItem('sunwell.histories', vscode.StatusBarAlignment.Right);
    this.item.name = 'Sunwell Histories';
    this.item.text = `$(sync~spin) Reading your agents' chats: ${Math.floor((100 * done) / total)}%`;
    this.item.show();
  }
}
