import { SCOPES } from '../base/vocabulary';
import { wordGuide } from '../identity/guide';
import type { IdentityFile } from '../identity/identity-file';
import { type Preference, styleKey } from '../identity/observation';
import type { Version } from '../identity/versions';
import { isFreeText } from '../identity/wording';
import type { Knowledge } from '../learning/knowledge';
import type { StoredFact } from '../memory/fact';
import type { SessionRecord } from '../memory/session';
import { PhraseFinder, type Tombstone } from '../memory/tombstones';

/** Removes what a tombstone names from one workspace and the global scope. Doing it twice changes nothing. Gives what failed. */
export async function purge(knowledge: Knowledge, tombstone: Tombstone): Promise<unknown[]> {
  const { facts, identity, recall, sessions } = knowledge;
  const finder = new PhraseFinder(tombstone.salt);
  const items = new Set(tombstone.items);
  const mentions = (text: string): boolean => finder.has(text, tombstone.subjects);
  const scrub = (text: string): string => finder.scrub(text, tombstone.subjects);

  const steps = [
    () =>
      facts.items.change((fact) =>
        items.has(fact.id) || mentions(`${fact.text} ${fact.gist ?? ''}`) ? undefined : withoutQuotes(fact, mentions),
      ),
    async () => recall.vectors.keepOnly(await facts.inForce()),
    // Versions go before observations, which are how a version's free wishes are recognised.
    async () => {
      const erased = new Set((await identity.observations.all()).filter(({ id }) => items.has(id)).map(styleKey));
      const isErased = (trait: Preference): boolean =>
        isFreeText(trait) && (erased.has(styleKey(trait)) || mentions(trait.value));
      for (const scope of SCOPES) {
        if ((await identity.histories[scope].read()).versions.length === 0) continue;
        await identity.histories[scope].update((history) => ({
          ...history,
          versions: history.versions.map((version) => cleanVersion(version, isErased, scrub)),
        }));
      }
    },
    () =>
      identity.observations.change((observation) =>
        items.has(observation.id) || mentions(`${observation.value} ${observation.quote}`) ? undefined : observation,
      ),
    () => identity.own.update((own) => (mentions(JSON.stringify(own)) ? cleanOwnWords(own, scrub) : own)),
    () => sessions.rewrite((records, session) => cleanLog(records, session, tombstone, finder)),
  ];
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => failures.push(error));
  return failures;
}

function withoutQuotes(fact: StoredFact, mentions: (text: string) => boolean): StoredFact {
  if (!fact.mentions.some(({ quote }) => mentions(quote))) return fact;
  const [first, ...later] = fact.mentions;
  const clean = (mention: typeof first): typeof first =>
    mentions(mention.quote) ? { ...mention, quote: '' } : mention;
  return { ...fact, mentions: [clean(first), ...later.map(clean)] };
}

function cleanVersion(
  version: Version,
  isErased: (trait: Preference) => boolean,
  scrub: (text: string) => string,
): Version {
  const traits = version.traits.filter((trait) => !isErased(trait));
  const isIntact = traits.length === version.traits.length;
  const guide = isIntact
    ? scrub(version.guide)
    : wordGuide(
        '',
        traits.filter(({ mode }) => mode === 'general'),
      ).text;
  const note = version.note && scrub(version.note);
  return {
    ...version,
    traits,
    guide,
    note,
    values: version.values.filter(scrub),
    author: isIntact ? version.author : 'traits',
  };
}

function cleanOwnWords(own: IdentityFile, scrub: (text: string) => string): IdentityFile {
  const overrides = Object.entries(own.context_overrides ?? {}).map(
    ([name, mode]) => [name, { ...mode, prompt: scrub(mode.prompt) }] as const,
  );
  return {
    ...own,
    identity: own.identity && { ...own.identity, prompt: own.identity.prompt && scrub(own.identity.prompt) },
    context_overrides: own.context_overrides && Object.fromEntries(overrides),
  };
}

function cleanLog(
  records: readonly SessionRecord[],
  session: string,
  tombstone: Tombstone,
  finder: PhraseFinder,
): SessionRecord[] {
  const isTouched =
    tombstone.sessions.includes(session) ||
    records.some((record) => record.type === 'reply' && record.used.some((id) => tombstone.items.includes(id)));
  const phrases = [...tombstone.subjects, ...(isTouched ? tombstone.traces : [])];
  return records.map((record) => {
    if (record.type !== 'turn' && record.type !== 'reply') return record;
    const isEmptied = tombstone.turns.includes(record.type === 'turn' ? record.id : record.turn);
    return { ...record, text: isEmptied ? '' : finder.scrub(record.text, phrases) };
  });
}
