import type { Scope, Topic } from '../base/vocabulary';

export interface FoundFact {
  text: string;
  quote: string;
  /** The assistant's words, if the quote only accepts them. */
  proposal?: string;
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

/** Says that something no longer holds. */
export interface Retraction {
  /** The clause, in English. */
  gist: string;
  /** The prose around it, in English. */
  message?: string;
  /** The tagger saw something here, but not clearly a retraction. */
  isFaint?: boolean;
  /** It only allows something, and so can end nothing but a ban on that. */
  isPermission?: boolean;
}
