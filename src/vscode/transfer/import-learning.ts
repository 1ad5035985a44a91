import * as vscode from 'vscode';
import { messageOf, problemOf, refusal } from '../../base/problem';
import { count } from '../../base/text';
import type { Intake } from '../../protocol/webview-agents';
import { confirm, inform } from '../dialogs';
import type { EditorHost } from '../editor-host';
import { forLabel } from '../plain-text';
import { HistoryFollowing } from './history-following';

const RETRY_MS = 30_000;
/** The few messages that an agent's chat has just gained are not worth a notification. */
const FEWEST_ANNOUNCED = 20;
/** In the editor's global state, so that Stop holds after a reload and in the other windows. */
const IS_HELD = 'isIntakeHeld';

/** Learns from imported messages in the background, from the time that the core is loaded, and shows how far it is. */
export class ImportLearning implements vscode.Disposable {
  private item?: vscode.StatusBarItem;
  private readonly firstChange: vscode.Disposable;
  private readonly following: HistoryFollowing;
  private isAwaited = false;
  private stopping = new AbortController();
  private running = Promise.resolve();
  private retry?: NodeJS.Timeout;
  private reading?: AbortController;
  private shown?: Intake;
  private readonly intakeChanges = new vscode.EventEmitter<void>();
  readonly onIntake = this.intakeChanges.event;

  constructor(private readonly host: EditorHost) {
    this.following = new HistoryFollowing(
      host,
      () => this.resume(),
      () => this.isHeld,
    );
    this.firstChange = host.onChange(() => {
      this.firstChange.dispose();
      this.resume();
    });
  }

  /** For the sidebar. Absent while there are only the few messages that a chat has just gained. */
  get intake(): Intake | undefined {
    return this.isHeld ? { step: 'stopped' } : this.shown;
  }

  /** After a yes to an agent: reads its history at once, and then learns. */
  readHistories(): void {
    this.setHeld(false);
    const reading = (this.reading = new AbortController());
    this.report({ step: 'reading', done: 0, total: 0 });
    void this.read(reading.signal).then((intake) => {
      if (reading.signal.aborted) return;
      this.reading = undefined;
      if (intake) this.report(intake);
      else this.resume();
    });
  }

  /** Stops reading and learning, and drops nothing. */
  hold(): void {
    this.setHeld(true);
    this.item?.hide();
    this.report(undefined);
  }

  /** After an import by hand, whose end is announced. */
  start(): void {
    if (this.isHeld) this.setHeld(false);
    this.isAwaited = true;
    this.resume();
  }

  /** Starts afresh, so that what has just been imported takes its place in the order of dates. */
  private resume(): void {
    this.stop();
    if (this.isHeld || this.reading) return;
    const { signal } = (this.stopping = new AbortController());
    this.running = this.running
      .then(() => this.run(signal))
      .catch((error: unknown) => {
        this.host.log.info(messageOf(error));
        if (this.shown && !signal.aborted) this.report({ step: 'waiting', problem: problemOf(error) });
      });
  }

  async offerToStop(): Promise<void> {
    const detail =
      'The messages that still wait are dropped. Those of an export can be imported again, and those of an agent can still be searched. What was learned stays.';
    if (!(await confirm('Stop learning from imports?', detail, 'Stop'))) return;
    this.stop();
    await this.running;
    this.item?.hide();
    this.report(undefined);
    inform(`Dropped ${count(await (await this.host.core()).discardImports(), 'imported message')}.`);
  }

  dispose(): void {
    this.stop();
    this.firstChange.dispose();
    this.following.dispose();
    this.reading?.abort();
    this.intakeChanges.dispose();
    this.item?.dispose();
  }

  private get isHeld(): boolean {
    return this.host.context.globalState.get(IS_HELD, false);
  }

  /** Either way, it ends what is under way. */
  private setHeld(isHeld: boolean): void {
    if (isHeld !== this.isHeld) void this.host.context.globalState.update(IS_HELD, isHeld);
    this.reading?.abort();
    this.reading = undefined;
    this.stop();
  }

  private report(intake: Intake | undefined): void {
    this.shown = intake;
    this.intakeChanges.fire();
  }

  /** Gives what is in the way, if anything is. */
  private async read(signal: AbortSignal): Promise<Intake | undefined> {
    try {
      const core = await this.host.core();
      if ((await core.sidebar()).health.state === 'paused') throw refusal('Learning is paused, so nothing is read.');
      const onProgress = (done: number, total: number): void =>
        void (signal.aborted || this.report({ step: 'reading', done, total }));
      await core.sync({ signal, onProgress });
      return undefined;
    } catch (error) {
      return { step: 'waiting', problem: problemOf(error) };
    }
  }

  private stop(): void {
    this.stopping.abort();
    clearTimeout(this.retry);
  }

  private async run(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const isFollowed = (): boolean => this.shown !== undefined && this.shown.step !== 'done';
    const { read, waiting, problem } = await (
      await this.host.core()
    ).learnImports({
      signal,
      yieldsToChats: true,
      onProgress: (done, total) => {
        if (signal.aborted) return;
        this.show('book', total - done, 'Sunwell learns from imported messages whenever your chats are quiet.');
        if (isFollowed() || total >= FEWEST_ANNOUNCED) this.report({ step: 'learning', done, total });
      },
    });
    if (signal.aborted) return;
    if (isFollowed()) this.report(problem ? { step: 'waiting', problem } : { step: 'done' });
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
