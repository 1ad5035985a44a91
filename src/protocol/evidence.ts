import type { ChatMessage, Destination } from '../base/chat';
import type { Grounds } from './grounds';
import type { Passage } from './passages';

/** What a reply rests on. */
export interface Evidence {
  model: string;
  destination: Destination;
  /** Why routing chose this model, if it did. */
  routingReason?: string;
  /** "Used 3 memories · brief", or empty when nothing learned was used. */
  summary: string;
  /** Every fact in the prompt: a rule for its paths, found for this message, linked to one that was, or there on every turn. */
  recalled: ({ id: string; text: string; via: 'path' | 'search' | 'graph' | 'standing' } & Grounds)[];
  /** The passages of the archive in the prompt. */
  passages: readonly Passage[];
  trace: PromptTrace;
  /** Exactly what the model is sent. */
  messages: ChatMessage[];
}

/** Where a prompt's tokens went. All counts are estimates. */
export interface PromptTrace {
  window: number;
  /** The window less the room for the reply and the tools' descriptions. */
  budget: number;
  total: number;
  /** Every layer, the empty ones too, in the order of the prompt. */
  layers: LayerTrace[];
}

export interface LayerTrace {
  name: LayerName;
  /** The system message and the history are read ahead. What rides in the last message is read while the user waits. */
  place: 'system' | 'history' | 'message';
  tokens: number;
  /** What was left out to fit: "3 of 7". */
  trimmed?: string;
}

export type LayerName =
  | 'Soul'
  | 'Exemplars'
  | 'User context'
  | 'Preferences'
  | 'Identity'
  | 'History'
  | 'Goals'
  | 'Agenda'
  | 'Rules'
  | 'Memories'
  | 'Graph'
  | 'Passages'
  | 'Tool results'
  | 'Question'
  | 'Cognitive state'
  | 'Style reminder';
