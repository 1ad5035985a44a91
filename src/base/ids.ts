import { createHash } from 'node:crypto';

/** The same parts always give the same id, so that work done twice changes nothing. */
export function derivedId(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

/** Time and randomness, passed in so that tests can fix them. */
export interface Clock {
  now(): Date;
  newId(): string;
}
