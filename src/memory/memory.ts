import { derivedId } from '../base/ids';
import type { Scope } from '../base/vocabulary';
import type { Receipt } from '../protocol/events';
import type { Grounds } from '../protocol/grounds';
import type { MemoryRow } from '../protocol/views';

/** What every stored item has, of whichever kind. */
export interface Item {
  id: string;
  /** A suggestion is in no prompt until the user accepts it. */
  isSuggested?: boolean;
}

export interface Source extends Grounds {
  turn: string;
}

/** An item of any kind, as lists show it and as forgetting looks for it. */
export interface Memory {
  id: string;
  scope: Scope;
  /** What is `inferred` the user never stated, so no list shows it and no words name it. */
  kind: Exclude<Receipt['kind'], 'identity'>;
  text: string;
  /** Why the list of memories does not show it. */
  state?: 'retired' | 'suggested';
  /** What it says, in each of the forms that it is kept in. */
  statements: string[];
  /** Where it was said, and in what words: first where it was taught. */
  sources: readonly [Source, ...Source[]];
  /** Where its details were said. Those sentences go with it, but do not name it. */
  details?: Source[];
  /** False once it is reworded, and its quotes may say something else. */
  isAsSaid(): boolean;
  /** The words by which another sentence may repeat it. A trait such as brevity has none. */
  trace?: string;
  /** The names in each of its wordings. */
  names?(): string[][];
  /** By which a copy of it outside its own file is recognised. */
  key?: string;
}

/** A row of the list of what is retired. */
export interface Retired extends Omit<MemoryRow, 'isPinned' | 'retiredBy'> {
  at: string;
  /** The turn that retired it. */
  turn: string;
  /** What retired it, where the store alone can tell. Worked out only for the page on show. */
  cause(): string | undefined;
}

/** Tells an item what a forgetting takes. */
export interface Erasure {
  /** Whether the text has what the user named, which goes wherever it stands. */
  names(text: string): boolean;
  /** The text without the sentences that have what the user named. */
  scrub(text: string): string;
  /** What is left of an item's quote. `text` is what the item says by itself. */
  quote(source: Source, text: string): string;
  /** Whether the whole turn goes. */
  takes(turn: string): boolean;
  /** Whether the turn taught something that goes. */
  touches(turn: string): boolean;
  /** Whether a memory with this `key` goes. */
  takesKey(key: string): boolean;
}

/** What taking back a message did. `remarks` tell of the changes that have no receipt. */
export interface TakenBack {
  retired: string[];
  remarks: string[];
}

/** How the user may reword an item. */
export interface Editing<Stored> {
  text: string;
  limit?: number;
  fields(text: string, now: Date): Partial<Stored>;
}

export const TAKEN_BACK = 'You took it back';

/** The turn under which a message is taken back. */
export function takingBackOf(turn: string): string {
  return derivedId(turn, 'taken back');
}

export function stateOf(retirement: unknown, isSuggested: boolean | undefined): Memory['state'] {
  return retirement ? 'retired' : isSuggested ? 'suggested' : undefined;
}
