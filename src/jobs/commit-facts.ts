import { derivedId } from '../base/ids';
import { daysSince } from '../base/time';
import type { FoundFact, Retraction } from '../learning/findings';
import type { Knowledge } from '../learning/knowledge';
import { type Bearing, reconcile, retracted, statementOf } from '../learning/reconciliation';
import { byImportance, type Fact, lastSaid, type Mention } from '../memory/fact';
import type { Query } from '../memory/query';
import type { Outcome, Turn } from '../memory/session';
import type { Tagger } from '../models/tagger/port';

/** Where a statement comes from: a turn, or a command that is logged nowhere. */
export type Origin = Pick<Turn, 'id' | 'session' | 'at'>;

export interface Comparer {
  knowledge: Knowledge;
  tagger: Tagger | undefined;
  query(text: string): Promise<Query>;
}

export interface PlacedFact extends FoundFact, Bearing {}

const NEAREST = 6;
const OF_THE_SAME_TOPIC = 4;

/** Works out how a fact bears on what is known. It takes time and changes nothing, so it runs with no lock held. */
export async function placeFact(comparer: Comparer, found: FoundFact, origin: Origin): Promise<PlacedFact> {
  const neighbours = await neighboursOf(comparer, found.gist ?? found.text, origin, found);
  return { ...found, ...(await reconcile(found, neighbours, comparer.tagger)) };
}

export async function retractedFacts(comparer: Comparer, retraction: Retraction, origin: Origin): Promise<Fact[]> {
  const neighbours = (await neighboursOf(comparer, retraction.gist, origin)).filter(
    (fact) => lastSaid(fact) <= origin.at,
  );
  const positions = await retracted(retraction, neighbours.map(statementOf), comparer.tagger);
  return neighbours.filter((_, index) => positions.includes(index));
}

async function neighboursOf(comparer: Comparer, text: string, origin: Origin, found?: FoundFact): Promise<Fact[]> {
  const { facts: store, recall } = comparer.knowledge;
  const facts = await store.inForce();
  if (facts.length === 0) return [];
  const nearest = (await recall.search(facts, await comparer.query(text), NEAREST)).map(({ fact }) => fact);
  // "I work at X" and "started at Y" share no word.
  const ofTopic = facts
    .filter(({ topic }) => topic === found?.topic)
    .sort(byImportance)
    .slice(0, OF_THE_SAME_TOPIC);
  // Things said in one breath do not contradict each other.
  return [...new Set([...nearest, ...ofTopic])].filter(({ mentions }) => mentions[0].turn !== origin.id);
}

/** Saves, strengthens or suggests a fact. The new one is written before any old one is retired. */
export async function commitFact({ facts }: Knowledge, placed: PlacedFact, origin: Origin): Promise<Outcome[]> {
  const mention: Mention = { turn: origin.id, session: origin.session, at: origin.at, quote: placed.quote };
  const all = await facts.items.all();
  const stands = (fact: Fact): boolean =>
    all.some(({ id, retired }) => id === fact.id && (!retired || retired.turn === origin.id));
  const rivals = placed.replaces.filter(stands);
  // Evidence counts in the order in which it was said, not learned.
  const isOutdated = rivals.some((rival) => lastSaid(rival) > origin.at);
  const replaces = isOutdated ? [] : rivals.map(({ id }) => id);

  if (placed.repeats && stands(placed.repeats)) {
    await facts.strengthen(placed.repeats.id, mention);
    return [{ id: placed.repeats.id, outcome: 'strengthened' }];
  }
  const id = derivedId(origin.id, placed.quote, placed.gist ?? '');
  const suggested = all.find(
    (fact) => fact.isSuggested && fact.id !== id && fact.text.toLowerCase() === placed.text.toLowerCase(),
  );
  if (suggested && !placed.isSure) return [];
  if (suggested) await facts.items.changeOne(suggested.id, () => undefined);

  // Only the user unseats what they pinned.
  const isSuggested = !placed.isSure || rivals.some(({ isPinned }) => isPinned);
  const { text, topic, gist } = placed;
  const retired = isOutdated ? { turn: origin.id, at: origin.at } : undefined;
  await facts.add(placed.scope, [
    { id, text, topic, gist, mentions: [mention], isSuggested: isSuggested || undefined, replaces, retired },
  ]);
  // The user may have undone it between a first attempt at this turn and this one.
  if (isOutdated || !(await facts.items.find(id))) return [];
  if (isSuggested) return [{ id, outcome: 'suggested' }];
  await facts.retire(replaces, mention);
  return [{ id, outcome: 'saved' }, ...replaces.map((replaced): Outcome => ({ id: replaced, outcome: 'retired' }))];
}

const SUGGESTION_DAYS = 14;
const MOST_SUGGESTIONS = 20;

/** Suggestions are few, and expire. Not so for a user who has asked to approve everything: they have nothing else. */
export async function expireSuggestions({ facts, identity }: Knowledge, now: Date): Promise<void> {
  const suggestions = [
    ...(await facts.items.all())
      .filter(({ isSuggested }) => isSuggested)
      .map((fact) => ({ id: fact.id, at: lastSaid(fact) })),
    ...(await identity.observations.all()).filter(({ isSuggested }) => isSuggested),
  ].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  const expired = new Set(
    suggestions
      .filter(({ at }, index) => index >= MOST_SUGGESTIONS || daysSince(at, now) > SUGGESTION_DAYS)
      .map(({ id }) => id),
  );
  if (expired.size === 0) return;
  await facts.items.change((fact) => (expired.has(fact.id) ? undefined : fact));
  await identity.observations.change((observation) => (expired.has(observation.id) ? undefined : observation));
}
