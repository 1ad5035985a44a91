import type { Lesson } from '../knowledge/lesson';

export interface Findings extends Lesson {
  /** Why something was dropped or reworded. Never holds the user's text. */
  notes: string[];
}

export function noFindings(): Findings {
  return { facts: [], observations: [], retractions: [], notes: [] };
}

export function merge(...all: Partial<Findings>[]): Findings {
  return {
    facts: all.flatMap(({ facts = [] }) => facts),
    observations: all.flatMap(({ observations = [] }) => observations),
    retractions: all.flatMap(({ retractions = [] }) => retractions),
    notes: all.flatMap(({ notes = [] }) => notes),
  };
}

/** The model answered, but not in the form that it was asked for. The message never holds the answer. */
export class InvalidAnswer extends Error {}
