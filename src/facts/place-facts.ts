import type { Origin } from '../archive/session';
import { idOfWords } from '../base/ids';
import { daysSince, isBefore, momentOf } from '../base/time';
import type { Readable } from '../memory/memories';
import type { Comparison } from '../models/tagger/port';
import { withValue } from './corrections';
import { withDates } from './dates';
import { byImportance, type Fact, groundsOf, lastMention, type Mention, type StoredFact } from './fact';
import type { FoundFact, Retraction } from './found';
import type { Query } from './query';
import { isAboutSamePlace, type Reach, reachOf } from './reach';
import type { Recall } from './recall';
import {
  type Bearing,
  mayAnswerAlike,
  type PairReader,
  reconcile,
  retracted,
  sharesTerm,
  statementOf,
} from './reconciliation';

export interface Comparer {
  facts: Readable<StoredFact>;
  recall: Recall;
  tagger: PairReader | undefined;
  query(text: string): Promise<Query>;
}

export interface Statement extends FoundFact {
  /** For one that must have the same id whenever it comes. */
  id?: string;
  /** The user asked for it to be kept. */
  isHandedOver?: boolean;
  /** Nobody knows when it was written, and so which day its "next week" means. */
  isFromFile?: boolean;
}

export interface PlacedFact extends Statement, Reach, Bearing {
  /** The facts that were said later, though learned first, and that contradict it. */
  overtakenBy: Fact[];
  /** Those that may, where only the user can tell. */
  doubtedBy: Fact[];
}

const NEAREST = 6;
const OF_THE_SAME_TOPIC = 4;

/** Works out how a fact bears on what is known. It changes nothing. */
export async function placeFact(comparer: Comparer, said: Statement, origin: Origin): Promise<PlacedFact> {
  const saidAt = said.isFromFile ? undefined : new Date(origin.at);
  const found = { ...said, ...reachOf({ ...said, text: saidAt ? withDates(said.text, saidAt) : said.text }, saidAt) };
  const neighbours = (await neighboursOf(comparer, found.gist ?? found.text, origin, found)).filter(
    // What holds for a while is an exception to what holds for good, which must be there afterwards.
    (fact) => isAboutSamePlace(fact, found) && (!found.until || fact.until !== undefined || isLater(fact, origin)),
  );
  const { repeats, replaces, mayReplace } = byLastDay(
    found,
    byAge(found, origin.at, await reconcile(asCompared(found), neighbours, comparer.tagger)),
  );
  // Evidence counts in the order in which it was said, not learned, so a later fact is compared as the later one.
  const overtakenBy: Fact[] = [];
  const doubtedBy: Fact[] = [];
  for (const later of neighbours.filter(
    (fact) => fact !== repeats && isLater(fact, origin) && (found.until ?? !fact.until),
  )) {
    const asFound = asCompared({ ...later, ...groundsOf(later), isSure: true });
    const asStored: Fact = { ...found, id: origin.id, mentions: [mentionOf(found, origin)] };
    const reversed = byAge(later, lastMention(later).at, await reconcile(asFound, [asStored], comparer.tagger));
    if (reversed.replaces.length > 0) overtakenBy.push(later);
    if (reversed.mayReplace.length > 0) doubtedBy.push(later);
  }
  const earlier = (facts: readonly Fact[]): Fact[] =>
    facts.filter((fact) => !isLater(fact, origin) && !(fact.scope === 'global' && isProjectsOwn(said)));
  const bearing = { repeats, replaces: earlier(replaces), mayReplace: earlier(mayReplace), overtakenBy, doubtedBy };
  return { ...found, ...bearing, ...completed(found, bearing.replaces) };
}

/** A rule from a project's file or a teammate says nothing of how the user works elsewhere. Its id tells. */
function isProjectsOwn({ id = '', scope }: Statement): boolean {
  return scope === 'workspace' && idOfWords(id) !== id;
}

/** People change jobs, homes and tools, so an answer from over a year before loses even in doubt. */
function byAge({ topic }: Pick<Fact, 'topic'>, saidAt: string, bearing: Bearing): Bearing {
  const isOutdated = (fact: Fact): boolean =>
    mayAnswerAlike(fact.topic, topic) && daysSince(lastMention(fact).at, new Date(saidAt)) > 365;
  const [doubted] = bearing.mayReplace;
  return doubted && isOutdated(doubted) ? { replaces: [doubted], mayReplace: [] } : bearing;
}

/** The same rule with another last day, or with none, is no repeat: it would end when the earlier one does. */
function byLastDay({ until }: Reach, bearing: Bearing): Bearing {
  const { repeats, replaces } = bearing;
  if (!repeats?.until || repeats.until === until) return bearing;
  return { ...bearing, repeats: undefined, replaces: [...replaces, repeats] };
}

/** The judge reads the quote. "Yes, always" says nothing by itself, and neither does a quote that was forgotten. */
function asCompared(found: FoundFact): FoundFact {
  return found.quote && !found.proposal ? found : { ...found, quote: found.text, message: undefined };
}

/** "It's Marit" becomes a whole fact in the words of the one that it corrects, if the message speaks of just one. */
function completed({ bareValue, message = '' }: FoundFact, rivals: readonly Fact[]): Partial<PlacedFact> {
  const [corrected, another] = rivals.filter((fact) => sharesTerm(statementOf(fact), message));
  const text = bareValue && corrected && !another && withValue(corrected.text, bareValue);
  return text ? { text, topic: corrected.topic, scope: corrected.scope, isLikely: true, replaces: [corrected] } : {};
}

export async function retractedFacts(comparer: Comparer, retraction: Retraction, origin: Origin): Promise<Fact[]> {
  const neighbours = (await neighboursOf(comparer, retraction.gist, origin)).filter((fact) => !isLater(fact, origin));
  const positions = await retracted(retraction, neighbours.map(statementOf), comparer.tagger);
  return neighbours.filter((_, index) => positions.includes(index));
}

/** The comparer, asking the models nothing twice, so that placing a fact again is quick enough for a lock. */
export function remembering(comparer: Comparer): Comparer {
  const { tagger } = comparer;
  const queries = new Map<string, Query>();
  const comparisons = new Map<string, Comparison | undefined>();
  return {
    ...comparer,
    async query(text) {
      const query = queries.get(text) ?? (await comparer.query(text));
      queries.set(text, query);
      return query;
    },
    tagger: tagger && {
      async compare(earlier, later) {
        const keyOf = (statement: string): string => JSON.stringify([statement, later]);
        const unseen = earlier.filter((statement) => !comparisons.has(keyOf(statement)));
        const results = unseen.length > 0 ? await tagger.compare(unseen, later) : [];
        unseen.forEach((statement, index) => comparisons.set(keyOf(statement), results[index]));
        return earlier.flatMap((statement) => comparisons.get(keyOf(statement)) ?? []);
      },
    },
  };
}

export function mentionOf({ quote, proposal }: FoundFact, origin: Origin): Mention {
  return { turn: origin.id, session: origin.session, ...momentOf(origin), quote, ...(proposal && { proposal }) };
}

function isLater(fact: Fact, origin: Origin): boolean {
  return isBefore(origin, lastMention(fact));
}

async function neighboursOf(comparer: Comparer, text: string, origin: Origin, found?: FoundFact): Promise<Fact[]> {
  const { facts: store, recall } = comparer;
  const facts = await store.inForce();
  if (facts.length === 0) return [];
  const nearest = (await recall.search(facts, await comparer.query(text), NEAREST)).map(({ fact }) => fact);
  // "I work at X" and "started at Y" share no word.
  const ofTopic = facts
    .filter(({ topic }) => found && mayAnswerAlike(topic, found.topic))
    .sort(byImportance)
    .slice(0, OF_THE_SAME_TOPIC);
  // Things said in one breath do not contradict each other.
  return [...new Set([...nearest, ...ofTopic])].filter(({ mentions }) => mentions[0].turn !== origin.id);
}
