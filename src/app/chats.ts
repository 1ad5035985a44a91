import type { Mode } from '../base/vocabulary';
import { SESSION_IDLE_MS } from '../conversation/mode-choice';
import type { ModeStatus } from '../protocol/views';

/** What this window knows of its chats beyond their logs: which are going on, and in what mode the last one is. */
export class Chats {
  /** Locked from outside any chat: the status bar, the palette or the sidebar. */
  windowMode: Mode | undefined;
  last: { session: string; mode: Mode; isLocked: boolean } | undefined;
  private readonly idleTimers = new Map<string, NodeJS.Timeout>();

  constructor(private readonly onEnd: () => void) {}

  get live(): ReadonlySet<string> {
    return new Set(this.idleTimers.keys());
  }

  get status(): ModeStatus {
    if (this.last?.isLocked) return { name: this.last.mode, isLocked: true };
    return { name: this.windowMode ?? this.last?.mode ?? 'general', isLocked: this.windowMode !== undefined };
  }

  touch(session: string): void {
    clearTimeout(this.idleTimers.get(session));
    this.idleTimers.set(session, setTimeout(() => this.end(session), SESSION_IDLE_MS).unref());
  }

  end(session: string): void {
    clearTimeout(this.idleTimers.get(session));
    this.idleTimers.delete(session);
    if (this.last?.session === session) this.last = undefined;
    this.onEnd();
  }

  dispose(): void {
    for (const timer of this.idleTimers.values()) clearTimeout(timer);
  }
}
