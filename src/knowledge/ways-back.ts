import { isDeepStrictEqual } from 'node:util';
import { refusal } from '../base/problem';
import type { Receipt } from '../protocol/events';
import type { Scoped, ScopedItems } from '../storage/scoped-items';
import type { Knowledge } from './knowledge';
import type { Services } from './services';

type WayBack = () => Promise<void>;

/** In memory only, like the receipts that lead here: an overwritten text on disk would be one more place to forget. */
const waysBack = new WeakMap<Knowledge, Map<string, { forgettings: number; undo: WayBack }>>();

/** Makes a receipt's Undo work for a change that the store alone cannot take back. */
export async function withWayBack(knowledge: Knowledge, receipt: Receipt, undo: WayBack): Promise<Receipt> {
  const noted = waysBack.get(knowledge) ?? new Map<string, { forgettings: number; undo: WayBack }>();
  noted.set(`${receipt.turn} ${receipt.id}`, { forgettings: await knowledge.forgettings(), undo });
  waysBack.set(knowledge, noted);
  return receipt;
}

export function receiptOfChange(
  { knowledge, clock }: Pick<Services, 'knowledge' | 'clock'>,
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
export async function changeItem<Item extends { id: string }>(
  services: Pick<Services, 'knowledge' | 'clock'>,
  items: ScopedItems<Item>,
  before: Scoped<Item>,
  fields: Partial<Item>,
  told: Pick<Receipt, 'kind' | 'text' | 'summary'>,
): Promise<Receipt[]> {
  await items.changeOne(before.id, (stored) => ({ ...stored, ...fields }));
  return [
    await receiptOfChange(services, { ...told, id: before.id, scope: before.scope }, await reversalOf(items, [before])),
  ];
}

/** False if no way back was noted for this receipt. */
export async function goBack(knowledge: Knowledge, { id, turn }: Pick<Receipt, 'id' | 'turn'>): Promise<boolean> {
  const noted = waysBack.get(knowledge)?.get(`${turn} ${id}`);
  if (!noted) return false;
  await knowledge.exclusively(async () => {
    if (noted.forgettings !== (await knowledge.forgettings()))
      throw refusal('That can no longer be undone: it could bring back something that you have had forgotten since.');
    await noted.undo();
  });
  return true;
}

export function changedSince(): Error {
  return refusal('That has changed again since, so this Undo no longer applies.');
}

/** Call it right after a change to the items that were `before`. The way back resets only the fields that it changed. */
export async function reversalOf<Item extends { id: string }>(
  items: ScopedItems<Item>,
  before: readonly Scoped<Item>[],
): Promise<WayBack> {
  const changes = new Map<string, { was: Partial<Item>; became: Partial<Item> }>();
  for (const old of before) {
    const now = await items.find(old.id);
    const fields = (Object.keys({ ...old, ...now }) as (keyof Item)[]).filter(
      (field) => field !== 'scope' && !isDeepStrictEqual(old[field], now?.[field]),
    );
    const of = (item?: Item): Partial<Item> =>
      Object.fromEntries(fields.map((field) => [field, item?.[field]])) as Partial<Item>;
    changes.set(old.id, { was: of(old), became: of(now) });
  }
  return async () => {
    for (const [id, { was, became }] of changes) {
      const now = await items.find(id);
      const has = (fields: Partial<Item>): boolean =>
        (Object.keys(fields) as (keyof Item)[]).every((field) => isDeepStrictEqual(now?.[field], fields[field]));
      if (!now || !(has(became) || has(was))) throw changedSince();
    }
    await items.change((item) => (changes.has(item.id) ? { ...item, ...changes.get(item.id)?.was } : item));
  };
}
