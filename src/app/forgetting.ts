import { derivedId } from '../base/ids';
import { problemOf, SunwellError } from '../base/problem';
import { namesIn } from '../base/terms';
import { type Observation, styleKey } from '../identity/observation';
import { isFreeText } from '../identity/wording';
import type { Goal } from '../memory/agenda';
import type { Fact } from '../memory/fact';
import { PhraseFinder, type Tombstone } from '../memory/tombstones';
import { emptyFolder } from '../storage/files';
import type { Person } from './person';
import { purge } from './purge';

export interface Forgettable {
  facts?: readonly Fact[];
  observations?: readonly Observation[];
  goals?: readonly Goal[];
  /** Words that must then be in no file. */
  subject?: string;
  turns?: readonly string[];
}

/**
 * Writes a tombstone that holds no text, then purges the items and all that derives from them, in every workspace.
 * Given as a function, they are looked up when no commit can add to them any more. Gives what it forgot.
 */
export function forget(person: Person, what: Forgettable | (() => Promise<Forgettable>)): Promise<Forgettable> {
  return person.knowledge.exclusively(async () => {
    const forgotten = typeof what === 'function' ? await what() : what;
    const tombstone = tombstoneOf(forgotten, person.clock.newId());
    await person.knowledge.tombstones.update((file) => ({
      ...file,
      count: file.count + 1,
      unfinished: [...file.unfinished, tombstone],
    }));
    await purgeUnfinished(person);
    return forgotten;
  });
}

function tombstoneOf(forgotten: Forgettable, salt: string): Tombstone {
  const { facts = [], observations = [], goals = [], subject, turns = [] } = forgotten;
  const finder = new PhraseFinder(salt);
  const wishes = observations.filter(({ source }) => source === 'stated');
  const freeWishes = wishes.filter(isFreeText);
  // A reply repeats a fact in words of its own, and its names are how it is found there. A rule opens with a verb.
  const names = facts.flatMap(({ text, topic }) => namesIn(text, { includeFirst: topic !== 'rule' }));
  const traces = [
    ...facts.flatMap(({ text, mentions }) => [text, ...mentions.map(({ quote }) => quote)]),
    ...names.filter((name) => name.length > 1),
    ...wishes.map(({ quote }) => quote),
    ...freeWishes.map(({ value }) => value),
    ...goals.flatMap(({ text, quote, nextAction = '' }) => [text, quote, nextAction]),
  ];
  const occasions = [
    ...facts.flatMap(({ mentions }) => mentions),
    ...wishes,
    ...goals.flatMap(({ set, touched }) => [set, touched]),
  ];
  return {
    salt,
    items: [...facts, ...observations, ...goals].map(({ id }) => id),
    wishes: freeWishes.map((wish) => derivedId(salt, styleKey(wish))),
    turns: [...turns],
    subjects: finder.phrases(subject ? [subject] : []),
    traces: finder.phrases([...new Set(traces)]),
    sessions: [...new Set(occasions.map(({ session }) => session))],
  };
}

/** Finishes what a crash interrupted. It runs before anything is read for a prompt or a view. */
export async function finishForgetting(person: Person): Promise<void> {
  if ((await person.knowledge.tombstones.read()).unfinished.length > 0)
    await person.knowledge.exclusively(() => purgeUnfinished(person));
}

/** A file that cannot be read keeps its tombstone for later, and spares no other file and no other tombstone. */
async function purgeUnfinished(person: Person): Promise<void> {
  const { tombstones } = person.knowledge;
  const failures: unknown[] = [];
  for (const tombstone of (await tombstones.read()).unfinished) {
    const earlierFailures = failures.length;
    for (const knowledge of await person.everywhere())
      failures.push(...(await purge(knowledge, tombstone, person.clock.now())));
    if (failures.length > earlierFailures) continue;
    await tombstones.update((file) => ({
      ...file,
      count: file.count + 1,
      unfinished: file.unfinished.filter(({ salt }) => salt !== tombstone.salt),
    }));
  }
  if (failures.length === 0) return;
  const problem = problemOf(failures[0]);
  throw new SunwellError({
    ...problem,
    message: `Forgetting is done except in a file that must be repaired or deleted first. ${problem.message}`,
  });
}

/** Removes all of a user's files, in every workspace. A pause stays, and so does the count that stops work under way. */
export async function eraseEverything(person: Person): Promise<void> {
  const { knowledge, privacyStore } = person;
  await knowledge.exclusively(async () => {
    await knowledge.tombstones.update((file) => ({ ...file, count: file.count + 1 }));
    await privacyStore.file.update((privacy) => ({ ...privacy, consents: [] }));
    const workspaces = (await person.everywhere()).map(({ folders }) => folders.workspace);
    for (const folder of [knowledge.folders.global, ...workspaces])
      await emptyFolder(folder, [knowledge.tombstones.path, privacyStore.file.path]);
    // Only now, so that a crash on the way does not cancel an earlier forgetting.
    await knowledge.tombstones.update((file) => ({ ...file, count: file.count + 1, unfinished: [] }));
  });
}

/** All that mentions a subject in any workspace, history and suggestions included. The purge reports what cannot be read. */
export async function mentioning(
  person: Person,
  subject: string,
): Promise<{ facts: Fact[]; observations: Observation[]; goals: Goal[] }> {
  const finder = new PhraseFinder('');
  const phrases = finder.phrases([subject]);
  const facts = new Map<string, Fact>();
  const observations = new Map<string, Observation>();
  const goals = new Map<string, Goal>();
  for (const knowledge of await person.everywhere()) {
    for (const goal of await knowledge.agenda.items.all().catch(() => [])) {
      if (finder.has(`${goal.text} ${goal.quote}`, phrases)) goals.set(goal.id, goal);
    }
    for (const fact of await knowledge.facts.items.all().catch(() => [])) {
      if (finder.has(`${fact.text} ${fact.gist ?? ''} ${fact.mentions[0].quote}`, phrases)) facts.set(fact.id, fact);
    }
    for (const observation of await knowledge.identity.observations.all().catch(() => [])) {
      if (finder.has(`${observation.value} ${observation.quote}`, phrases))
        observations.set(observation.id, observation);
    }
  }
  return { facts: [...facts.values()], observations: [...observations.values()], goals: [...goals.values()] };
}
