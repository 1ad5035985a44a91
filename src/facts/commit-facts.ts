import { type Origin, type Outcome, retirement } from '../archive/session';
import { derivedId } from '../base/ids';
import { SCOPES } from '../base/vocabulary';
import { type Fact, groundsOf, type StoredFact } from './fact';
import type { FactStore } from './fact-store';
import { type Comparer, mentionOf, type PlacedFact, placeFact, remembering, type Statement } from './place-facts';
import type { Recall } from './recall';

/** The facts as a commit has them. */
export interface FactDraft {
  facts: FactStore;
  recall: Recall;
}

/**
 * Compares statements with what is known, which takes time, and gives the quick writing for the caller to do under its
 * lock. That gives each statement's own outcome, if it has one, and then those of the facts that it retired.
 */
export async function planFacts(
  comparer: Comparer,
  statements: readonly Statement[],
  origin: Origin,
): Promise<(draft: FactDraft, origin: Origin) => Promise<Outcome[][]>> {
  if (statements.length === 0) return () => Promise.resolve([]);
  const placing = await place(comparer, statements, origin);
  return async (draft, final) => commitFacts(draft.facts, await placing(draft, final), final);
}

/** Gives the placing as it stands by the time that the lock is held: another window may have written meanwhile. */
async function place(
  comparer: Comparer,
  statements: readonly Statement[],
  origin: Origin,
): Promise<(draft: FactDraft, origin: Origin) => Promise<PlacedFact[]>> {
  const quick = remembering(comparer);
  const placeAll = async (
    { facts, recall }: Pick<Comparer, 'facts' | 'recall'>,
    when: Origin,
  ): Promise<PlacedFact[]> => {
    const placed: PlacedFact[] = [];
    for (const statement of statements) placed.push(await placeFact({ ...quick, facts, recall }, statement, when));
    return placed;
  };
  const known = await comparer.facts.inForce();
  const placed = await placeAll(comparer, origin);
  return async (draft, final) => ((await draft.facts.inForce()) === known ? placed : placeAll(draft, final));
}

/** Saves, strengthens or suggests each fact. The new ones are written before any old one is retired. */
async function commitFacts(facts: FactStore, placed: readonly PlacedFact[], origin: Origin): Promise<Outcome[][]> {
  const suggestions = (await facts.all()).filter(({ isSuggested }) => isSuggested);
  const changes = placed.map((fact) => changeFor(fact, origin, suggestions));
  for (const scope of SCOPES)
    await facts.add(
      scope,
      changes.flatMap(({ added }, index) => (added && placed[index]?.scope === scope ? [added] : [])),
    );
  // The user may have undone one between a first attempt at this turn and this one.
  const present = new Set((await facts.all()).map(({ id }) => id));
  const outcomes: Outcome[][] = [];
  for (const [index, { outcome, replaces, outdated }] of changes.entries()) {
    const mention = mentionOf(placed[index] as PlacedFact, origin);
    if (outdated) await facts.changeOne(outdated, () => undefined);
    const stands = outcome && present.has(outcome.id);
    if (stands && outcome.outcome === 'strengthened') await facts.strengthen(outcome.id, mention);
    if (stands && replaces.length > 0) await facts.retire(replaces, mention);
    if (stands && outcome.outcome === 'saved') await askAbout(facts, outcome.id, placed[index]?.doubtedBy[0]);
    outcomes.push(stands ? [outcome, ...replaces.map(retirement)] : []);
  }
  return outcomes;
}

/** The inbox's question is kept with the newer of two facts, also when that one was learned first. */
async function askAbout(facts: FactStore, older: string, newer: Fact | undefined): Promise<void> {
  if (!newer) return;
  await facts.changeOne(newer.id, (stored) => ({
    ...stored,
    mayReplace: [...new Set([...(stored.mayReplace ?? []), older])],
  }));
}

interface Change {
  added?: StoredFact;
  /** Absent if there is nothing to tell: it was suggested before, or is out of date on arrival. */
  outcome?: Outcome;
  replaces: string[];
  /** A suggestion that said the same. */
  outdated?: string;
}

function changeFor(placed: PlacedFact, origin: Origin, suggestions: readonly Fact[]): Change {
  const { text, topic, gist, paths, until, repeats, isHandedOver } = placed;
  const retired = retirementOf(placed);
  const rivals = retired ? [] : placed.replaces;
  // Only the user unseats what they pinned.
  const pinned = rivals.filter(({ isPinned }) => isPinned);
  const isBelieved = placed.isSure || (placed.isLikely === true && rivals.length > 0);
  const isSure = isBelieved && (isHandedOver === true || pinned.length === 0);
  const replaces = isSure ? idsOf(rivals.filter(({ isPinned }) => !isPinned)) : [];
  if (repeats) return { outcome: { id: repeats.id, outcome: 'strengthened' }, replaces };

  const id = placed.id ?? derivedId(origin.id, placed.quote, gist ?? (placed.proposal ? text : ''));
  const suggested = suggestions.find((fact) => fact.id !== id && fact.text.toLowerCase() === text.toLowerCase());
  if (!isSure && !isHandedOver && (suggested ?? retired)) return { replaces: [] };
  const doubted = isSure ? idsOf([...pinned, ...placed.mayReplace]) : [];
  return {
    added: {
      id,
      text,
      topic,
      gist,
      paths,
      until,
      check: 'passed',
      replaces,
      retired,
      mentions: [mentionOf(placed, origin)],
      isSuggested: !isSure || undefined,
      mayReplace: doubted.length > 0 ? doubted : undefined,
    },
    outcome: retired ? undefined : { id, outcome: isSure ? 'saved' : 'suggested' },
    replaces,
    outdated: suggested?.id,
  };
}

/** Compares a suggestion with what is in force by now, which may include other suggestions that were accepted first. */
export async function planAcceptance(comparer: Comparer, fact: Fact): Promise<(draft: FactDraft) => Promise<void>> {
  const [mention] = fact.mentions;
  const origin = { ...mention, id: mention.turn };
  const placing = await place(comparer, [{ ...fact, ...groundsOf(fact), isSure: true }], origin);
  return async (draft) => {
    const { facts } = draft;
    const [placed] = await placing(draft, origin);
    if (!placed || !(await facts.find(fact.id))?.isSuggested) return;
    const { repeats } = placed;
    const retired = retirementOf(placed);
    const replaces = retired ? [] : idsOf(placed.replaces);
    const mayReplace = placed.mayReplace.length > 0 ? idsOf(placed.mayReplace) : undefined;
    if (repeats) await facts.strengthen(repeats.id, mention);
    await facts.changeOne(fact.id, (stored) =>
      repeats ? undefined : { ...stored, isSuggested: undefined, check: 'passed', replaces, mayReplace, retired },
    );
    await facts.retire(replaces, mention);
  };
}

/** Set if the fact was out of date on arrival. */
function retirementOf({ overtakenBy }: PlacedFact): Fact['retired'] {
  const successor = overtakenBy[0]?.mentions[0];
  return successor && { turn: successor.turn, at: successor.at };
}

function idsOf(facts: readonly Fact[]): string[] {
  return facts.map(({ id }) => id);
}
