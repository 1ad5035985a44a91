import { derivedId } from '../base/ids';
import { withValue } from '../learning/corrections';
import type { FoundFact, Retraction } from '../learning/findings';
import type { Knowledge } from '../learning/knowledge';
import { type Bearing, reconcile, retracted, sharesTerm, statementOf } from '../learning/reconciliation';
import { byImportance, type Fact, lastSaid, type Mention, quoteOf } from '../memory/fact';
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

export interface PlacedFact extends FoundFact, Bearing {
  /** The facts that were said later, though learned first, and that contradict it. */
  overtakenBy: Fact[];
}

const NEAREST = 6;
const OF_THE_SAME_TOPIC = 4;

/** Works out how a fact bears on what is known. It takes time and changes nothing, so it runs with no lock held. */
export async function placeFact(comparer: Comparer, found: FoundFact, origin: Origin): Promise<PlacedFact> {
  const neighbours = await neighboursOf(comparer, found.gist ?? found.text, origin, found);
  const { repeats, replaces } = await reconcile(found, neighbours, comparer.tagger);
  // Evidence counts in the order in which it was said, not learned, so a later fact is compared as the later one.
  const overtakenBy: Fact[] = [];
  for (const later of neighbours.filter((fact) => fact !== repeats && lastSaid(fact) > origin.at)) {
    const asFound = { ...later, quote: quoteOf(later) || later.text, isSure: true };
    const asStored: Fact = { ...found, id: origin.id, mentions: [mentionOf(found, origin)] };
    if ((await reconcile(asFound, [asStored], comparer.tagger)).replaces.length > 0) overtakenBy.push(later);
  }
  const earlier = replaces.filter((fact) => lastSaid(fact) <= origin.at);
  return { ...found, repeats, replaces: earlier, overtakenBy, ...completed(found, earlier) };
}

/** "It's Marit" becomes a whole fact in the words of the one that it corrects, if the message speaks of just one. */
function completed({ bareValue, message = '' }: FoundFact, rivals: readonly Fact[]): Partial<PlacedFact> {
  const [corrected, another] = rivals.filter((fact) => sharesTerm(statementOf(fact), message));
  const text = bareValue && corrected && !another && withValue(corrected.text, bareValue);
  return text ? { text, topic: corrected.topic, scope: corrected.scope, isLikely: true, replaces: [corrected] } : {};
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
  const mention = mentionOf(placed, origin);
  const all = await facts.items.all();
  const { repeated, rivals, retired } = standing(placed, origin, all);
  // Only the user unseats what they pinned.
  const isSure =
    (placed.isSure || (placed.isLikely === true && rivals.length > 0)) && !rivals.some(({ isPinned }) => isPinned);
  const replaces = isSure ? rivals.map(({ id }) => id) : [];
  const retirements = replaces.map((id): Outcome => ({ id, outcome: 'retired' }));
  if (repeated) {
    await facts.strengthen(repeated.id, mention);
    await facts.retire(replaces, mention);
    return [{ id: repeated.id, outcome: 'strengthened' }, ...retirements];
  }

  const id = derivedId(origin.id, placed.quote, placed.gist ?? '');
  const suggested = all.find(
    (fact) => fact.isSuggested && fact.id !== id && fact.text.toLowerCase() === placed.text.toLowerCase(),
  );
  if (!isSure && (suggested ?? retired)) return [];
  const { text, topic, gist } = placed;
  await facts.add(placed.scope, [
    { id, text, topic, gist, mentions: [mention], isSuggested: !isSure || undefined, replaces, retired },
  ]);
  if (suggested) await facts.items.changeOne(suggested.id, () => undefined);
  // The user may have undone it between a first attempt at this turn and this one.
  if (retired || !(await facts.items.find(id))) return [];
  await facts.retire(replaces, mention);
  return [{ id, outcome: isSure ? 'saved' : 'suggested' }, ...retirements];
}

/** Compares a suggestion with what is in force by now, which may include other suggestions that were accepted first. */
export async function acceptFact(comparer: Comparer, fact: Fact): Promise<void> {
  const { knowledge } = comparer;
  const [mention] = fact.mentions;
  const origin = { ...mention, id: mention.turn };
  const placed = await placeFact(comparer, { ...fact, quote: mention.quote || fact.text, isSure: true }, origin);
  await knowledge.exclusively(async () => {
    const { facts } = knowledge;
    const all = await facts.items.all();
    if (!all.some(({ id, isSuggested }) => id === fact.id && isSuggested)) return;
    const { repeated, rivals, retired } = standing(placed, origin, all);
    const replaces = rivals.map(({ id }) => id);
    if (repeated) await facts.strengthen(repeated.id, mention);
    await facts.items.changeOne(fact.id, (stored) =>
      repeated ? undefined : { ...stored, isSuggested: undefined, replaces, retired },
    );
    await facts.retire(replaces, mention);
  });
}

/** What is left of a placing, now that the lock is held. `retired` is set if the fact was out of date on arrival. */
function standing(
  placed: PlacedFact,
  origin: Origin,
  all: readonly Fact[],
): { repeated?: Fact; rivals: Fact[]; retired?: Fact['retired'] } {
  const current = (facts: readonly (Fact | undefined)[]): Fact[] =>
    all.filter(({ id, retired }) => facts.some((fact) => fact?.id === id) && (!retired || retired.turn === origin.id));
  const successor = current(placed.overtakenBy)[0]?.mentions[0];
  return {
    repeated: current([placed.repeats])[0],
    rivals: successor ? [] : current(placed.replaces),
    retired: successor && { turn: successor.turn, at: successor.at },
  };
}

function mentionOf({ quote }: FoundFact, { id, session, at }: Origin): Mention {
  return { turn: id, session, at, quote };
}
