import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { DAY, daysSince } from '../base/time';
import { type Coherence, measureCoherence, type Utterance } from './coherence';
import type { ChatScores, Entity, Exemplar } from './exemplar';
import { type Expression, findSelfReference, type SelfReference, shareablePart } from './self-reference';
import type { Soul } from './soul';
import { likeness, withoutName } from './wording';

export const MIN_D9 = 0.65;
const NEAR_DUPLICATE = 0.7;
const LIKED_BONUS = 0.15;

export interface Assessment extends Coherence {
  selfReference?: SelfReference;
}

export function assess(utterance: Utterance, soul: Soul, expression: Expression): Assessment {
  const coherence = measureCoherence(utterance, soul);
  return { ...coherence, selfReference: findSelfReference(utterance, coherence, soul.name, expression) };
}

export interface Origin {
  session: string;
  turn: string;
  index: number;
  at: string;
}

/** The reply as an unsigned exemplar, or nothing if it is not fit to be one. */
export function exemplarOf(text: string, assessment: Assessment, origin: Origin, entity: Entity): Exemplar | undefined {
  const { d9, d5, semanticDepth, selfReference } = assessment;
  if (!selfReference || selfReference.type === 'mechanical') return undefined;
  if (d9 < MIN_D9 || text.length > LIMITS.exemplarCharacters) return undefined;
  return {
    exemplar_id: exemplarId(origin.turn),
    entity_lct: entity.lct,
    identity_name: entity.name,
    session_id: origin.session,
    turn_id: origin.turn,
    response_index: origin.index,
    text,
    self_reference_snippet: selfReference.snippet,
    self_reference_type: selfReference.type,
    coherence_metrics: { d9_score: d9, d5_score: d5, semantic_depth: semanticDepth },
    quality_assessment: qualityOf(assessment),
    timestamp: origin.at,
    witnesses: [],
    signatures: [],
  };
}

/** The same in both libraries, so that a pin or a removal reaches the snippet too. */
export function exemplarId(turn: string): string {
  return `ex:${derivedId(turn, 'exemplar')}`;
}

function qualityOf({ d9, d5, selfReference }: Assessment): Exemplar['quality_assessment'] {
  if (d9 < 0.7 || d5 < 0.5) return 'fair';
  return d9 >= 0.85 && selfReference?.type === 'integrated' ? 'excellent' : 'good';
}

/** What the global library may have of an exemplar, unsigned. */
export function sharedCopy(exemplar: Exemplar): Exemplar | undefined {
  const text = shareablePart(exemplar.self_reference_snippet, exemplar.identity_name);
  return text ? { ...exemplar, text, self_reference_snippet: text, witnesses: [], signatures: [] } : undefined;
}

export function isNearDuplicate(exemplar: Exemplar, library: readonly Exemplar[]): boolean {
  const isAlike = (other: Exemplar, field: 'text' | 'self_reference_snippet'): boolean =>
    likeness(withoutName(exemplar[field], exemplar.identity_name), withoutName(other[field], other.identity_name)) >=
    NEAR_DUPLICATE;
  return library.some((other) => isAlike(other, 'self_reference_snippet') || isAlike(other, 'text'));
}

/** Goes by when replies were given, so that past chats are judged as they would have been then. */
export function isOverRate({ session_id, timestamp }: Exemplar, chats: readonly ChatScores[]): boolean {
  const admitted = chats.flatMap(({ session, replies }) =>
    replies.filter(({ wasAdmitted }) => wasAdmitted).map(({ at }) => ({ session, at })),
  );
  const ofThatDay = admitted.filter(({ at }) => Math.abs(Date.parse(at) - Date.parse(timestamp)) < DAY);
  const ofThatChat = admitted.filter(({ session }) => session === session_id);
  return ofThatChat.length >= LIMITS.exemplarsPerChat || ofThatDay.length >= LIMITS.exemplarsPerDay;
}

/** The best that fit in a library, in their old order. Pinned ones stay first. */
export function prune(exemplars: readonly Exemplar[], now: Date): Exemplar[] {
  const worth = (exemplar: Exemplar): number =>
    meritOf(exemplar) * (1 + recencyBonus(exemplar.timestamp, now)) + (exemplar.is_pinned ? 10 : 0);
  const best = exemplars
    .filter(({ coherence_metrics }) => coherence_metrics.d9_score >= MIN_D9)
    .sort((a, b) => worth(b) - worth(a))
    .slice(0, LIMITS.exemplars);
  return exemplars.filter((exemplar) => best.includes(exemplar));
}

export function recencyBonus(at: string, now: Date): number {
  return 0.1 * Math.max(0, 1 - daysSince(at, now) / 30);
}

export function meritOf({ coherence_metrics, is_liked }: Exemplar): number {
  return coherence_metrics.d9_score + (is_liked ? LIKED_BONUS : 0);
}
