import { writeFile } from 'atomically';
import { join } from 'node:path';
import type { Workbench } from '../support/workbench';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

export const userFolder = (workbench: Workbench) => join(workbench.globalStorage, 'users', 'default');

/** Replaces the global facts or observations, as another window would. */
export async function seed(workbench: Workbench, kind: 'facts' | 'observations', items: object[]): Promise<void> {
  await writeFile(join(userFolder(workbench), `${kind}.json`), JSON.stringify({ version: 1, items, erased: [] }));
}

export function fact(id, text, quote, { days = 0, ...more } = {}) {
  return {
    id,
    text,
    topic: 'other',
    mentions: [{ turn: `turn-${id}`, session: 'seed', at: daysAgo(days), quote }],
    ...more,
  };
}

export function wish(id, style, quote, { days = 0, ...more } = {}) {
  const [trait, value] = style.split(':');
  const origin = { turn: `turn-${id}`, session: 'seed', at: daysAgo(days) };
  return { id, ...origin, mode: 'general', trait, value, source: 'stated', confidence: 0.9, quote, ...more };
}
