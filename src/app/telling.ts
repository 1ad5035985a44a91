import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import type { Scope } from '../base/vocabulary';
import { commitFact, type Comparer, type Origin, placeFact } from '../jobs/commit-facts';
import { commitObservations } from '../jobs/commit-observations';
import { comparerFor } from '../jobs/learn-turn';
import { type Candidate, findCandidates } from '../learning/candidates';
import { scopeOf } from '../learning/extraction';
import type { FoundObservation } from '../learning/findings';
import { detectLanguage } from '../learning/language';
import { loadedTagger } from '../learning/services';
import { tagText } from '../learning/tagging';
import { thirdPerson } from '../learning/third-person';
import { wishesIn } from '../learning/wishes';
import { factText } from '../memory/fact-store';
import type { Receipt } from '../protocol/events';
import type { Person } from './person';
import { receiptsOf } from './views/receipts';

/** The session of what the user tells Sunwell outright, outside any chat's log. */
const TOLD = 'command';

export function toldNow({ clock }: Person): Origin {
  return { id: clock.newId(), session: TOLD, at: clock.now().toISOString() };
}

/** A text of the user's as it may be stored, or a refusal that says why not. */
export async function storable(text: string): Promise<string> {
  const line = factText(text);
  if ((await redact(line)).secrets.length > 0)
    throw refusal('That looks like a password or a key, and Sunwell does not store those.');
  return line;
}

/** Keeps what the user says to keep, with no model to doubt it. The tagger only tells its kind, topic and scope. */
export async function remember(person: Person, text: string, scope?: Scope): Promise<Receipt[]> {
  const { quote, isEnglish, candidates } = await read(person, text);
  const span = candidates.find(({ label }) => label === 'fact');
  const wishes = span ? [] : wishesIn(candidates, { own: [] }).filter(({ isSure }) => isSure);
  if (wishes.length > 0)
    return keepWishes(
      person,
      wishes.map((wish) => ({ ...wish, scope: scope ?? wish.scope })),
    );

  const origin = toldNow(person);
  const isPersonal = /\b(?:I|my|me)\b(?!.*\b(?:project|repo)\b)/i.test(quote);
  const found = {
    text: factText(isEnglish ? thirdPerson(quote) : quote),
    quote,
    topic: span?.topic.value ?? 'other',
    scope: scope ?? (span ? scopeOf(span) : isPersonal ? 'global' : 'workspace'),
    isSure: true,
  };
  const placed = await placeFact(await quickComparer(person, isEnglish), found, origin);
  const outcomes = await person.knowledge.exclusively(async () => {
    if (scope === 'global' && placed.repeats && !person.knowledge.isIsolated)
      await person.knowledge.facts.move(placed.repeats.id, scope);
    return commitFact(person.knowledge, placed, origin);
  });
  return receiptsOf(person, origin.id, outcomes);
}

/** For when the user is waiting: an embedding that is slow to come is done without. */
export async function quickComparer(person: Person, isEnglish = true): Promise<Comparer> {
  return comparerFor(person, isEnglish ? await loadedTagger(person) : undefined, AbortSignal.timeout(5000));
}

/** Takes a text as a wish: the traits that the tagger finds in it, or else the text itself. */
export async function wish(person: Person, text: string): Promise<Receipt[]> {
  const { quote, candidates } = await read(person, text);
  const found = wishesIn(candidates, { own: [] });
  const asWritten = {
    trait: 'other',
    value: quote,
    quote,
    source: 'stated',
    confidence: 1,
    mode: 'general',
    scope: 'global',
    isSure: true,
  } as const;
  return keepWishes(person, found.length > 0 ? found : [asWritten]);
}

async function read(
  person: Person,
  text: string,
): Promise<{ quote: string; isEnglish: boolean; candidates: Candidate[] }> {
  const quote = await storable(text);
  const isEnglish = (detectLanguage(quote) ?? 'en') === 'en';
  const tagger = isEnglish ? await loadedTagger(person) : undefined;
  const tagging = tagger && (await tagText(tagger, quote));
  return { quote, isEnglish, candidates: findCandidates({ text: quote, quoted: [] }, tagging?.spans ?? []) };
}

async function keepWishes(person: Person, wishes: readonly FoundObservation[]): Promise<Receipt[]> {
  const origin = toldNow(person);
  const outcomes = await commitObservations(
    person.knowledge,
    wishes.map((found) => ({ ...found, isSure: true })),
    origin,
  );
  return receiptsOf(person, origin.id, outcomes);
}
