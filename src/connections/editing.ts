/** Keys and indexes, from the top of a file. */
export type Path = readonly (string | number)[];

/**
 * The empty objects and lists that something was added to, by their path, as they were written. Any other that ends up
 * empty was made for Sunwell's entry, and goes with it.
 */
export type Blanks = Record<string, string>;

/** Edits a format's text in place. Removing what was added gives back the same bytes. Each throws on a text that it cannot take. */
export interface Editing {
  parse(text: string): unknown;
  /** Sets a key that is not there. A path that ends in `LAST` appends to a list. Notes in `blanks` what was empty. */
  add(text: string, path: Path, value: object, blanks: Blanks): string;
  remove(text: string, path: Path, blanks: Readonly<Blanks>): string;
}

export const LAST = -1;

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], data);
}

export function newlineOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** Where to add after all that comes before `limit`: at the end of the last line that has anything. */
export function endOfContent(text: string, limit: number): number {
  const end = text.slice(0, limit).trimEnd().length;
  return end + Math.max(0, text.slice(end, limit).search(/\r?\n/));
}
