import type { Person } from '../app/person';
import type { Outcome } from '../archive/session';
import { LIMITS } from '../base/limits';
import { messageOf, refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { terms } from '../base/terms';
import type { Scope } from '../base/vocabulary';
import { planFacts } from '../facts/commit-facts';
import { factText } from '../facts/fact-store';
import type { Comparer, Origin, Statement } from '../facts/place-facts';
import { thirdPerson } from '../facts/third-person';
import { receiptsOf } from '../knowledge/receipts';
import { loadedTagger } from '../knowledge/services';
import type { Receipt } from '../protocol/events';
import { commitObservations } from '../style/commit-observations';
import { type Candidate, findCandidates } from './candidates';
import { scopeOf } from './extraction';
import type { FoundObservation } from './findings';
import { detectLanguage } from './language';
import { comparerFor } from './learn-turn';
import { tagText } from './tagging';
import { wishesIn } from './wishes';

/** The session of what the user tells Sunwell outright, outside any chat's log. */
const TOLD = 'command';

const ORDERS = /^(?:please )?(?:always|never|no|do not|don['’]?t|use|prefer|avoid|only)\b/i;
const BINDING = new Set(
  terms('always project repo codebase everywhere general code review brainstorm answer reply future'),
);

export async function toldNow({ clock, knowledge }: Pick<Person, 'clock' | 'knowledge'>): Promise<Origin> {
  return { id: clock.newId(), session: TOLD, ...(await knowledge.moment(clock.now())) };
}

/** A text of the user's as it may be stored, or a refusal that says why not. */
export async function storable(text: string, limit?: number): Promise<string> {
  const line = factText(text, limit);
  if ((await redact(line)).secrets.length > 0)
    throw refusal('That looks like a password or a key, and Sunwell does not store those.');
  return line;
}

/** Keeps what the user says to keep, with no model to doubt it. The tagger only tells its kind, topic and scope. */
export async function remember(person: Person, text: string, scope?: Scope): Promise<Receipt[]> {
  const { quote, isEnglish, candidates } = await read(person, text, LIMITS.statementCharacters);
  const span = candidates.find(({ label }) => label === 'fact');
  const wishes = span ? [] : wishesIn(candidates, { own: [] }).filter(({ isSure }) => isSure);
  if (sayAllOf(quote, wishes))
    return keepWishes(
      person,
      wishes.map((wish) => ({ ...wish, scope: scope ?? wish.scope })),
    );

  const isPersonal = /\b(?:I|my|me)\b(?!.*\b(?:project|repo)\b)/i.test(quote);
  const reworded = isEnglish ? thirdPerson(quote) : quote;
  const found = {
    text: reworded.length <= LIMITS.statementCharacters ? reworded : quote,
    quote,
    topic: span?.topic.value ?? (ORDERS.test(quote) ? 'rule' : 'other'),
    scope: scope ?? (span ? scopeOf(span) : isPersonal ? 'global' : 'workspace'),
    isSure: true,
  };
  const { turn, outcomes } = await keep(person, [found], TOLD, isEnglish);
  const repeated = outcomes.flat().find(({ outcome }) => outcome === 'strengthened');
  const { knowledge } = person;
  if (repeated && scope === 'global' && !knowledge.isIsolated)
    await knowledge.exclusively(() => knowledge.facts.move(repeated.id, scope));
  return receiptsOf(person, turn, outcomes.flat());
}

/** Anything that stood beside the wishes would be lost. Words that only bind them to a mode or a project do not count. */
function sayAllOf(text: string, wishes: readonly FoundObservation[]): boolean {
  const rest = wishes.reduce((left, { quote }) => left.replace(quote, ''), text);
  return wishes.length > 0 && terms(rest).every((term) => BINDING.has(term));
}

export interface Kept {
  text: string;
  outcome: 'saved' | 'known' | 'forgotten' | 'suggested' | 'refused';
  /** Why it was refused. */
  reason?: string;
  /** The texts of the facts that it replaced. */
  retired: string[];
}

/** Keeps a file's rules word for word. They do not contradict each other, and one with an `id` is only ever added once. */
export async function keepAll(
  person: Person,
  rules: readonly { text: string; scope: Scope; id?: string }[],
  { session }: { session: string },
): Promise<Kept[]> {
  const { items } = person.knowledge.facts;
  const known = new Map((await items.all()).map(({ id, text }) => [id, text]));
  const isSure = !person.settings()['learning.approveFirst'];
  const report = rules.map(({ text }): Kept => ({ text, outcome: 'known', retired: [] }));
  const fresh: (Statement & { kept: Kept })[] = [];
  for (const [index, { text, scope, id }] of rules.entries()) {
    const kept = report[index] as Kept;
    if (id && known.has(id)) continue;
    await storable(text, LIMITS.statementCharacters).then(
      (quote) => fresh.push({ id, text: quote, quote, topic: 'rule', scope, isSure, isFromFile: true, kept }),
      (error: unknown) => Object.assign(kept, { outcome: 'refused', reason: messageOf(error) }),
    );
  }
  const { outcomes } = await keep(person, fresh, session);
  for (const [index, { kept }] of fresh.entries()) {
    const [own, ...retired] = outcomes[index] ?? [];
    kept.outcome = !own ? 'forgotten' : own.outcome === 'saved' || own.outcome === 'suggested' ? own.outcome : 'known';
    kept.retired = retired.flatMap(({ id }) => known.get(id) ?? []);
  }
  return report;
}

/** What is handed over takes its moment under the lock, so it is the newest word whichever window was quicker. */
async function keep(
  person: Person,
  statements: readonly Statement[],
  session: string,
  isEnglish = true,
): Promise<{ turn: string; outcomes: Outcome[][] }> {
  const { knowledge, clock } = person;
  const id = clock.newId();
  const origin = async (): Promise<Origin> => ({ id, session, ...(await knowledge.moment(clock.now())) });
  const handedOver = statements.map((statement) => ({ ...statement, isHandedOver: true }));
  const commit = await planFacts(await quickComparer(person, isEnglish), handedOver, await origin());
  return { turn: id, outcomes: await knowledge.exclusively(async () => commit(await origin())) };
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
  limit?: number,
): Promise<{ quote: string; isEnglish: boolean; candidates: Candidate[] }> {
  const quote = await storable(text, limit);
  const isEnglish = (detectLanguage(quote) ?? 'en') === 'en';
  const tagger = isEnglish ? await loadedTagger(person) : undefined;
  const tagging = tagger && (await tagText(tagger, quote));
  return { quote, isEnglish, candidates: findCandidates({ text: quote, quoted: [] }, tagging?.spans ?? []) };
}

async function keepWishes(person: Person, wishes: readonly FoundObservation[]): Promise<Receipt[]> {
  const origin = await toldNow(person);
  const outcomes = await commitObservations(
    person.knowledge,
    wishes.map((found) => ({ ...found, isSure: true })),
    origin,
  );
  return receiptsOf(person, origin.id, outcomes);
}
