import { EventEmitter, once } from 'node:events';
import { withDeadline } from '../base/deadline';
import type { Change, Receipt } from '../protocol/events';
import type { EditorHost } from './editor-host';
import { notifyReceipts } from './receipt-buttons';

/** How long a finished reply stays open for its receipts. Until it closes, the user cannot send the next message. */
const PATIENCE_MS = 3000;

interface Learned {
  session: string;
  receipts: Receipt[];
  isFinal: boolean;
}

/**
 * Brings receipts to a user of the participant, whose reply cannot be added to once it has closed. Those that come
 * later are announced in one notification for the turn, and shown again under that chat's next reply.
 */
export class ReceiptFeed {
  /** By turn: what has not been under a reply yet. */
  private readonly unshown = new Map<string, Learned>();
  private readonly replying = new Set<string>();
  private readonly finishedTurns = new EventEmitter();

  constructor(
    private readonly host: EditorHost,
    private readonly isShownElsewhere: (session: string) => boolean,
  ) {
    host.context.subscriptions.push(host.onChange((change) => this.receive(change)));
  }

  /** Until `closeReply`, this chat's receipts are held for the reply, with no notification. */
  openReply(session: string): void {
    this.replying.add(session);
  }

  /** Waits a moment for the learning from `turn`. */
  async linger(turn: string, signal: AbortSignal): Promise<void> {
    if (this.unshown.get(turn)?.isFinal) return;
    await once(this.finishedTurns, turn, { signal: withDeadline(signal, PATIENCE_MS) }).catch(() => undefined);
  }

  /** The receipts to show under the reply to `turn`: its own, and those of earlier turns that still stand. */
  async closeReply(session: string, turn: string | undefined): Promise<{ own: Receipt[]; earlier: Receipt[] }> {
    this.replying.delete(session);
    const held = [...this.unshown].filter(([, learned]) => learned.session === session);
    for (const [id] of held) this.unshown.delete(id);
    const receipts = held.flatMap(([, learned]) => learned.receipts);
    const own = receipts.filter((receipt) => receipt.turn === turn);
    const late = receipts.filter((receipt) => receipt.turn !== turn);
    if (late.length === 0) return { own, earlier: [] };
    // Read anew, so that nothing undone or forgotten since is shown again.
    const standing = (await (await this.host.core()).transcript(session)).flatMap((said) => said.receipts);
    return {
      own,
      earlier: standing.filter((kept) => late.some(({ id, turn }) => id === kept.id && turn === kept.turn)),
    };
  }

  private receive(change: Change): void {
    if (change.type !== 'learned' || this.isShownElsewhere(change.session)) return;
    const { session, turn, isFinal } = change;
    const receipts = [...(this.unshown.get(turn)?.receipts ?? []), ...change.receipts];
    this.unshown.set(turn, { session, receipts, isFinal });
    if (!isFinal) return;
    this.finishedTurns.emit(turn);
    if (!this.replying.has(session)) notifyReceipts(this.host, receipts);
  }
}
