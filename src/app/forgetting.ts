import { join } from 'node:path';
import { namesIn } from '../base/terms';
import type { Observation } from '../identity/observation';
import { isFreeText } from '../identity/wording';
import type { Fact } from '../memory/fact';
import { PhraseFinder, type Tombstone } from '../memory/tombstones';
import { listFolder, remove } from '../storage/files';
import type { Person } from './person';
import { purge } from './purge';

export interface Forgettable {
  facts?: readonly Fact[];
  observations?: readonly Observation[];
  /** Words that must then be in no file. */
  subject?: string;
  turns?: readonly string[];
}

/** Writes a tombstone that holds no text, then purges the items and all that derives from them, in every workspace. */
export async function forget(
  person: Person,
  { facts = [], observations = [], subject, turns = [] }: Forgettable,
): Promise<void> {
  const salt = person.clock.newId();
  const finder = new PhraseFinder(salt);
  const wishes = observations.filter(({ source }) => source === 'stated');
  // A reply repeats a fact in words of its own, and its names are how it is found there.
  const traces = [
    ...facts.flatMap(({ text, mentions }) => [text, ...mentions.map(({ quote }) => quote), ...namesIn(text)]),
    ...wishes.flatMap((wish) => [wish.quote, ...(isFreeText(wish) ? [wish.value] : [])]),
  ];
  const tombstone: Tombstone = {
    salt,
    items: [...facts, ...observations].map(({ id }) => id),
    turns: [...turns],
    subjects: finder.phrases(subject ? [subject] : []),
    traces: finder.phrases(traces),
    sessions: [...new Set([...facts.flatMap(({ mentions }) => mentions), ...wishes].map(({ session }) => session))],
  };
  await person.knowledge.exclusively(async () => {
    await person.knowledge.tombstones.update((file) => ({
      ...file,
      count: file.count + 1,
      unfinished: [...file.unfinished, tombstone],
    }));
    await purgeUnfinished(person);
  });
}

/** Finishes what a crash interrupted. It runs before anything is read for a prompt or a view. */
export async function finishForgetting(person: Person): Promise<void> {
  if ((await person.knowledge.tombstones.read()).unfinished.length > 0)
    await person.knowledge.exclusively(() => purgeUnfinished(person));
}

async function purgeUnfinished(person: Person): Promise<void> {
  const { tombstones } = person.knowledge;
  for (const tombstone of (await tombstones.read()).unfinished) {
    // A file that cannot be read keeps the tombstone for later, and spares no other file.
    const failures: unknown[] = [];
    for (const knowledge of await person.everywhere()) failures.push(...(await purge(knowledge, tombstone)));
    if (failures.length > 0) throw failures[0];
    await tombstones.update((file) => ({
      ...file,
      unfinished: file.unfinished.filter(({ salt }) => salt !== tombstone.salt),
    }));
  }
}

/** Removes all of a user's files, in every workspace. A pause stays, and so does the count that stops work under way. */
export async function eraseEverything(person: Person): Promise<void> {
  const { knowledge, privacyStore } = person;
  await knowledge.exclusively(async () => {
    await knowledge.tombstones.update((file) => ({ ...file, count: file.count + 1, unfinished: [] }));
    await privacyStore.file.update((privacy) => ({ ...privacy, consents: [] }));
    const kept = [knowledge.tombstones.path, privacyStore.file.path];
    for (const folder of [
      knowledge.folders.global,
      ...(await person.everywhere()).map(({ folders }) => folders.workspace),
    ]) {
      const paths = (await listFolder(folder)).map((name) => join(folder, name));
      for (const path of paths.filter((candidate) => !kept.includes(candidate) && !candidate.endsWith('.lock')))
        await remove(path);
    }
  });
}

/** All that mentions a subject in any workspace, history and suggestions included. */
export async function mentioning(
  person: Person,
  subject: string,
): Promise<{ facts: Fact[]; observations: Observation[] }> {
  const finder = new PhraseFinder('');
  const phrases = finder.phrases([subject]);
  const facts = new Map<string, Fact>();
  const observations = new Map<string, Observation>();
  for (const knowledge of await person.everywhere()) {
    for (const fact of await knowledge.facts.items.all()) {
      if (finder.has(`${fact.text} ${fact.gist ?? ''} ${fact.mentions[0].quote}`, phrases)) facts.set(fact.id, fact);
    }
    for (const observation of await knowledge.identity.observations.all()) {
      if (finder.has(`${observation.value} ${observation.quote}`, phrases))
        observations.set(observation.id, observation);
    }
  }
  return { facts: [...facts.values()], observations: [...observations.values()] };
}
