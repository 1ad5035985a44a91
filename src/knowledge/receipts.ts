import type { Outcome } from '../archive/session';
import { findAmong } from '../memory/memories';
import type { Receipt } from '../protocol/events';
import type { Uses } from './services';

/** The receipts for what a turn did, leaving out whatever has been undone or forgotten since. */
export async function receiptsOf(
  services: Uses<'knowledge' | 'settings'>,
  turn: string,
  outcomes: readonly Outcome[],
): Promise<Receipt[]> {
  const showsInferred = services.settings()['identity.showObservations'];
  const receipts: Receipt[] = [];
  for (const { id, outcome } of outcomes) {
    const found = await findAmong(services.knowledge.kinds, id);
    const receipt = found?.kind.receipt(found.item, turn, outcome);
    if (receipt && (showsInferred || receipt.kind !== 'inferred')) receipts.push(receipt);
  }
  return receipts;
}
