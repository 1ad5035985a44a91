import type { Origin } from '../archive/session';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { factText } from '../facts/fact';
import type { Uses } from './services';

/** The session of what the user tells Sunwell outright, outside any chat's log. */
export const TOLD = 'command';

export async function toldNow({ clock, knowledge }: Uses<'clock' | 'knowledge'>): Promise<Origin> {
  return { id: clock.newId(), session: TOLD, ...(await knowledge.moment(clock.now())) };
}

/** A text of the user's as it may be stored, or a refusal that says why not. */
export async function storable(text: string, limit?: number): Promise<string> {
  const line = factText(text, limit);
  if ((await redact(line)).secrets.length > 0)
    throw refusal('That looks like a password or a key, and Sunwell does not store those.');
  return line;
}
