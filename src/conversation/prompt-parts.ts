import type { Destination } from '../base/chat';
import { count } from '../base/text';
import type { Preference } from '../identity/observation';
import type { ResolvedStyle } from '../identity/style';
import { isWish } from '../identity/traits';
import { directiveOf, isFreeText, labelOf } from '../identity/wording';
import { approvedEmbedder, type Services } from '../learning/services';
import { quoteOf } from '../memory/fact';
import { relationsAround } from '../memory/graph';
import { embedQuery, type Query } from '../memory/query';
import type { Turn } from '../memory/session';
import type { Catalogue } from '../models/catalogue';
import type { PromptParts } from '../prompt/compose';
import { standingFacts } from '../prompt/standing-facts';
import type { Evidence } from '../protocol/events';

const MOST_MEMORIES = 7;
const MOST_RELATIONS = 4;
/** A reply does not wait longer than this for an embedding model that is busy or still loading. */
const EMBEDDING_TIMEOUT_MS = 3000;

export type MemoryParts = Pick<PromptParts, 'userContext' | 'preferences' | 'memories' | 'relations'>;
export const NO_MEMORIES: MemoryParts = { userContext: [], preferences: [], memories: [], relations: [] };

export async function memoryParts(
  services: Services,
  text: string,
  catalogue: Catalogue | undefined,
  signal: AbortSignal,
): Promise<MemoryParts> {
  const { facts: store, recall } = services.knowledge;
  const facts = await store.inForce();
  if (facts.length === 0) return NO_MEMORIES;
  const query = await queryFor(
    services,
    text,
    catalogue,
    AbortSignal.any([signal, AbortSignal.timeout(EMBEDDING_TIMEOUT_MS)]),
  );
  const memories = await recall.relevantTo(facts, query, MOST_MEMORIES);
  return { ...standingFacts(facts), memories, relations: relationsAround(memories, facts, MOST_RELATIONS) };
}

/** With an embedding if one can be had, else for keywords alone. */
export async function queryFor(
  services: Services,
  text: string,
  catalogue: Catalogue | undefined,
  signal: AbortSignal,
): Promise<Query> {
  try {
    return await embedQuery(text, await approvedEmbedder(services, catalogue), signal);
  } catch (error) {
    services.log(`Recall went by keywords alone: ${String(error)}`);
    return { text };
  }
}

/** The traits that a model is quickest to let slip. */
const WORTH_REPEATING = ['length', 'format', 'language'];

export function styleParts(
  style: ResolvedStyle | undefined,
  wishes: readonly Preference[],
): Pick<PromptParts, 'guide' | 'furtherWishes' | 'reminder'> {
  const repeated = [...wishes, ...(style?.traits ?? []).filter(({ trait }) => WORTH_REPEATING.includes(trait))];
  return {
    guide: style?.guide.text ?? '',
    furtherWishes: style?.guide.overflow ?? [],
    reminder: repeated
      .filter((preference) => !isFreeText(preference))
      .map(directiveOf)
      .join(' '),
  };
}

/** `barred` is a destination without consent. Earlier replies may hold memories, so it gets only those that it wrote itself. */
export function historyParts(turns: readonly Turn[], barred: Destination | undefined): PromptParts['history'] {
  return turns.flatMap(({ text, reply }) => {
    const isSendable = !barred || (reply?.destination === barred.id && !reply.wasInformed);
    return text && reply?.text && isSendable ? [{ question: text, reply: reply.text }] : [];
  });
}

export function factsIn({ memories, relations, userContext, preferences }: MemoryParts): Evidence['recalled'] {
  const layers = [
    ['search', memories],
    ['graph', relations.map(({ fact }) => fact)],
    ['standing', [...userContext, ...preferences]],
  ] as const;
  const seen = new Set<string>();
  return layers
    .flatMap(([via, facts]) => facts.map((fact) => ({ id: fact.id, text: fact.text, quote: quoteOf(fact), via })))
    .filter(({ id }) => !seen.has(id) && seen.add(id));
}

/** "Used 3 memories · brief" */
export function summarise(
  facts: Evidence['recalled'],
  style: ResolvedStyle | undefined,
  wishes: readonly Preference[],
): string {
  const traits = [...wishes, ...(style?.traits ?? []).filter((trait) => isWish(trait) || trait.trait !== 'other')];
  const labels = traits
    .filter((trait) => !isFreeText(trait))
    .map((trait) => labelOf(trait).replace(/^./, (first) => first.toLowerCase()));
  return [facts.length > 0 ? `Used ${count(facts.length, 'memory', 'memories')}` : '', labels.join(', ')]
    .filter(Boolean)
    .join(' · ');
}
