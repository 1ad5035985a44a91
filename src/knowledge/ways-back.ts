import { isDeepStrictEqual } from 'node:util';
import { refusal } from '../base/problem';
import { findAmong, type Readable } from '../memory/memories';
import type { Item } from '../memory/memory';
import type { Receipt } from '../protocol/events';
import type { Scoped } from '../storage/scoped-items';
import type { Draft, Knowledge } from './knowledge';
import type { Uses } from './services';
import type { Basis } from './terms';

type WayBack = (draft: Draft) => Promise<void>;

/** In memory only, like the receipts that lead here: an overwritten text on disk would be one more place to forget. */
const waysBack = new WeakMap<Knowledge, Map<string, { basis: Basis; undo: WayBack }>>();

/** Makes a receipt's Undo work for a change that the store alone cannot take back. */
export async function withWayBack(knowledge: Knowledge, receipt: Receipt, undo: WayBack): Promise<Receipt> {
  const noted = waysBack.get(knowledge) ?? new Map<string, { basis: Basis; undo: WayBack }>();
  noted.set(`${receipt.turn} ${receipt.id}`, { basis: await knowledge.basis(), undo });
  waysBack.set(knowledge, noted);
  return receipt;
}

export function receiptOfChange(
  { knowledge, clock }: Uses<'clock' | 'knowledge'>,
  told: Pick<Receipt, 'id' | 'kind' | 'text' | 'scope' | 'summary'>,
  undo: WayBack,
): Promise<Receipt> {
  return withWayBack(
    knowledge,
    { ...told, turn: clock.newId(), outcome: 'changed', quote: '', isEditable: false },
    undo,
  );
}

/** Changes some fields of an item, with a receipt whose Undo sets them back. */
export async function changeItem<Stored extends Item>(
  services: Uses<'clock' | 'knowledge'>,
  before: Scoped<Stored>,
  fields: Partial<Stored>,
  told: Pick<Receipt, 'kind' | 'text' | 'summary'>,
): Promise<Receipt[]> {
  const { id, scope } = before;
  const undo = await services.knowledge.commit(async ({ kinds }) => {
    await (await findAmong(kinds, id))?.kind.changeOne(id, (stored) => ({ ...stored, ...fields }));
    return reversalOf(kinds, [before]);
  });
  return [await receiptOfChange(services, { ...told, id, scope }, undo)];
}

/** False if no way back was noted for this receipt. */
export async function goBack(knowledge: Knowledge, { id, turn }: Pick<Receipt, 'id' | 'turn'>): Promise<boolean> {
  const noted = waysBack.get(knowledge)?.get(`${turn} ${id}`);
  if (!noted) return false;
  await knowledge.commit(noted.undo, {
    basis: noted.basis,
    otherwise() {
      throw refusal('That can no longer be undone: it could bring back something that you have had forgotten since.');
    },
  });
  return true;
}

export function changedSince(): Error {
  return refusal('That has changed again since, so this Undo no longer applies.');
}

/** Call it right after a change to the items that were `before`. The way back resets only the fields that it changed. */
export async function reversalOf(kinds: readonly Readable[], before: readonly Item[]): Promise<WayBack> {
  const changes: { id: string; was: Partial<Item>; became: Partial<Item> }[] = [];
  for (const old of before) {
    const now = (await findAmong(kinds, old.id))?.item;
    const fields = (Object.keys({ ...old, ...now }) as (keyof Scoped<Item>)[])
      .filter((field) => field !== 'scope')
      .filter((field) => !isDeepStrictEqual(old[field], now?.[field]));
    const of = (item?: Item): Partial<Item> => Object.fromEntries(fields.map((field) => [field, item?.[field]]));
    changes.push({ id: old.id, was: of(old), became: of(now) });
  }
  return async (draft) => {
    const found = await Promise.all(changes.map(({ id }) => findAmong(draft.kinds, id)));
    for (const [index, { was, became }] of changes.entries()) {
      const has = (fields: Partial<Item>): boolean =>
        (Object.keys(fields) as (keyof Item)[]).every((key) => isDeepStrictEqual(found[index]?.item[key], fields[key]));
      if (!found[index] || !(has(became) || has(was))) throw changedSince();
    }
    for (const [index, { id, was }] of changes.entries())
      await found[index]?.kind.changeOne(id, (item) => ({ ...item, ...was }));
  };
}
