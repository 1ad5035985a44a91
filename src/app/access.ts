import type { Person, Shared } from './person';

/** How a part of the API reaches the active user. */
export interface Access {
  shared: Shared;
  /** Aborts when Sunwell is disposed of. */
  closing: AbortSignal;
  /** The user, with any forgetting that a crash interrupted finished. */
  person: () => Promise<Person>;
  /** Runs work that changes the store, then tells the views and lets the worker follow up. */
  changing: <T>(work: (person: Person) => Promise<T>) => Promise<T>;
}
