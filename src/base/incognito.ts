/** In the id itself, so that an incognito chat that is resumed after a reload still writes nothing. */
export const INCOGNITO_PREFIX = 'incognito-';

export function isIncognito(session: string): boolean {
  return session.startsWith(INCOGNITO_PREFIX);
}
