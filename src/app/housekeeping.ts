import { join } from 'node:path';
import { Archive } from '../archive/archive';
import { SessionLogs } from '../archive/session-logs';
import { messageOf } from '../base/problem';
import { DAY } from '../base/time';
import type { Uses } from '../knowledge/services';
import { userFolder } from '../knowledge/users';
import { removeAbandonedCopies } from '../storage/locks';

/** Once a day, removes what crashes left and any chats past the retention, also of users and projects that nobody opens any more. */
export class Housekeeping {
  private last?: { atMs: number; done: Promise<void> };

  constructor(
    private readonly shared: Uses<'clock' | 'log' | 'settings' | 'storage' | 'users' | 'workspaces'>,
    private readonly closing: AbortSignal,
  ) {}

  /** Never rejects. */
  runIfDue(): Promise<void> {
    const atMs = this.shared.clock.now().getTime();
    if (!this.last || Math.abs(atMs - this.last.atMs) >= DAY) this.last = { atMs, done: this.run().catch(this.note) };
    return this.last.done;
  }

  async idle(): Promise<void> {
    await this.last?.done;
  }

  private async run(): Promise<void> {
    const { storage, users, workspaces, clock } = this.shared;
    if (this.closing.aborted) return;
    const days = this.shared.settings()['chat.retentionDays'];
    await removeAbandonedCopies(storage).catch(this.note);
    for (const name of (await users.file.read()).all) {
      await removeAbandonedCopies(userFolder(storage, name)).catch(this.note);
      for (const workspace of await workspaces.all()) {
        this.closing.throwIfAborted();
        const folder = userFolder(workspace, name);
        if (days > 0) await expire(folder, clock.now().getTime() - days * DAY).catch(this.note);
        for (const part of ['', 'sessions', 'imports', 'isolated'])
          await removeAbandonedCopies(join(folder, part)).catch(this.note);
      }
    }
  }

  private readonly note = (error: unknown): void => {
    if (!this.closing.aborted) this.shared.log(`Tidying is not finished: ${messageOf(error)}`);
  };
}

async function expire(folder: string, oldestKeptMs: number): Promise<void> {
  const logs = new SessionLogs(folder);
  if (await logs.expire(oldestKeptMs)) await new Archive(folder, logs).index.prune();
}
