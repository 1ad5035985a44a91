import type { Session, Turn } from '../archive/session';
import { SCORED_CHARACTERS, type Utterance } from '../character/coherence';
import { topicTerms } from '../character/wording';

/** Not what was paused, incognito, off the record or forgotten. */
export function isScorable(turn: Turn): boolean {
  return turn.isLearnable && isAnswered(turn);
}

/** Not cancelled, and not a bare "thanks", to which there is no coherent answer. */
export function isAnswered({ text, reply }: Turn): boolean {
  if (!reply?.text || reply.isCancelled || reply.isCut) return false;
  return text.includes('?') || topicTerms(text.slice(0, SCORED_CHARACTERS)).size > 0;
}

export function utteranceAt({ turns }: Session, index: number): Utterance {
  const earlier = turns.slice(0, index).flatMap(({ reply }) => reply?.text ?? []);
  return { text: turns[index]?.reply?.text ?? '', question: turns[index]?.text, earlier };
}
