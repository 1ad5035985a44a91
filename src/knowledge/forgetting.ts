import type { Person } from '../app/person';
import { derivedId } from '../base/ids';
import { problemOf, SunwellError } from '../base/problem';
import { namesIn } from '../base/terms';
import { sentences as sentencesOf } from '../base/text';
import type { Fact } from '../facts/fact';
import type { Goal } from '../goals/goal';
import { emptyFolder } from '../storage/files';
import { type Observation, styleKey } from '../style/observation';
import { isFreeText } from '../style/wording';
import { PhraseFinder } from './phrase-finder';
import { purge } from './purge';
import type { Tombstone } from './tombstones';

export interface Forgettable {
  facts?: readonly Fact[];
  observations?: readonly Observation[];
  goals?: readonly Goal[];
  /** These very words must then be in no file. */
  wording?: string;
  /** These words must then be in no file, in any form or order. That reaches far, so the user has seen what goes. */
  subject?: string;
  /** Single sentences, each from its turn. */
  sentences?: readonly { turn: string; text: string }[];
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

export function tombstoneOf(forgotten: Forgettable, salt: string): Tombstone {
  const {
    facts = [],
    observations = [],
    goals = [],
    wording = '',
    subject = '',
    sentences = [],
    turns = [],
  } = forgotten;
  const finder = new PhraseFinder(salt);
  const wishes = observations.filter(({ source }) => source === 'stated');
  const freeWishes = wishes.filter(isFreeText);
  const sources = [
    ...facts.flatMap(({ mentions }) => mentions),
    ...wishes,
    ...goals.flatMap(({ set, quote, touched, nextAction }) => [
      { turn: set.turn, quote },
      ...(nextAction ? [{ turn: touched.turn, quote: nextAction }] : []),
    ]),
    ...sentences.map(({ turn, text }) => ({ turn, quote: text })),
  ];
  const names = facts.flatMap(({ text, topic, isEdited, mentions }) =>
    // A rule opens with a verb.
    [text, isEdited ? mentions[0].quote : ''].map((said) => namesIn(said, { includeFirst: topic !== 'rule' })),
  );
  const traces = [...[...facts, ...goals].map(({ text }) => text), ...freeWishes.map(({ value }) => value)];
  return {
    salt,
    items: [...facts, ...observations, ...goals].map(({ id }) => id),
    wishes: freeWishes.map((wish) => derivedId(salt, styleKey(wish))),
    turns: [...turns],
    subjects: finder.phrases([subject]),
    wordings: finder.wordings([wording]),
    taught: [...new Set(sources.map(({ turn }) => turn))],
    quotes: finder.wordings([...new Set(sources.flatMap(({ quote }) => sentencesOf(quote)))]),
    traces: finder.phrases([...new Set(traces)]),
    names: finder.phrases(names.map((all) => all.filter((name) => name.length > 1).join(' '))),
    sessions: [],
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
