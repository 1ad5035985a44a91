import type { Mode, Scope, Topic } from '../base/vocabulary';
import type { Preference } from '../style/observation';

/** What one message teaches. A finding that is not sure becomes a suggestion. */
export interface Findings {
  facts: FoundFact[];
  observations: FoundObservation[];
  retractions: Retraction[];
  /** Why something was dropped or reworded. Never holds the user's text. */
  notes: string[];
}

export interface FoundFact {
  text: string;
  quote: string;
  /** In English, if the quote is not. */
  gist?: string;
  /** The prose around it, in English. It helps to tell what the fact replaces, and is not stored. */
  message?: string;
  topic: Topic;
  scope: Scope;
  isSure: boolean;
  /** Not sure by itself, but sure enough if it turns out to correct a known fact. */
  isLikely?: boolean;
  /** All that the quote says, if it has only a pronoun for a subject. A fact that it corrects can supply the rest. */
  bareValue?: string;
}

export interface FoundObservation extends Preference {
  quote: string;
  source: 'stated' | 'inferred';
  confidence: number;
  mode: Mode;
  scope: Scope;
  isSure: boolean;
}

/** Says that something no longer holds. */
export interface Retraction {
  /** The clause, in English. */
  gist: string;
  /** The prose around it, in English. */
  message?: string;
  /** The tagger saw something here, but not clearly a retraction. */
  isFaint?: boolean;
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
