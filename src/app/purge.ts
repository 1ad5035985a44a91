import { derivedId } from '../base/ids';
import { SCOPES } from '../base/vocabulary';
import { wordGuide } from '../identity/guide';
import type { IdentityFile } from '../identity/identity-file';
import { type Preference, styleKey } from '../identity/observation';
import type { Version } from '../identity/versions';
import { isFreeText } from '../identity/wording';
import type { Knowledge } from '../learning/knowledge';
import type { Mention } from '../memory/fact';
import { IMPORT_SESSION, type SessionRecord } from '../memory/session';
import { PhraseFinder, type Tombstone } from '../memory/tombstones';
import { removeAbandonedCopies } from '../storage/locks';

/** Removes what a tombstone names from one workspace and the global scope. Doing it twice writes nothing. Gives what failed. */
export async function purge(knowledge: Knowledge, tombstone: Tombstone, now: Date): Promise<unknown[]> {
  const { facts, identity, agenda, persona, recall, sessions, folders } = knowledge;
  const finder = new PhraseFinder(tombstone.salt);
  const items = new Set(tombstone.items);
  const mentions = (text: string): boolean => finder.has(text, tombstone.subjects);
  const scrub = (text: string): string => finder.scrub(text, tombstone.subjects);
  const isErased = (trait: Preference): boolean =>
    isFreeText(trait) &&
    (tombstone.wishes.includes(derivedId(tombstone.salt, styleKey(trait))) || mentions(trait.value));

  /** An item that stays may quote the sentence of one that goes. `text` is what the item says by itself. */
  function withoutQuote<Evidence extends { quote: string; session: string }>(
    evidence: Evidence,
    text: string,
  ): Evidence {
    const traces = tombstone.sessions.includes(evidence.session) ? tombstone.traces : [];
    const isTainted =
      mentions(evidence.quote) ||
      (finder.has(evidence.quote, traces) &&
        traces.some((trace) => finder.has(evidence.quote, [trace]) && !finder.has(text, [trace])));
    return isTainted ? { ...evidence, quote: '' } : evidence;
  }

  const steps = [
    // First, or a window that stalled in the middle of a commit could put its copy in place behind the purge.
    ...[folders.global, folders.workspace, sessions.folder].map((folder) => () => removeAbandonedCopies(folder)),
    () =>
      facts.items.change((fact) => {
        if (items.has(fact.id) || mentions(`${fact.text} ${fact.gist ?? ''}`)) return undefined;
        const [first, ...later] = fact.mentions;
        const clean = (mention: Mention): Mention => withoutQuote(mention, fact.text);
        return unlessSame(fact, { ...fact, mentions: [clean(first), ...later.map(clean)] });
      }),
    async () => recall.vectors.keepOnly(await facts.inForce()),
    ...SCOPES.map(
      (scope) => () =>
        identity.histories[scope].update((history) =>
          unlessSame(history, {
            ...history,
            versions: history.versions.map((version) => cleanVersion(version, isErased, scrub)),
          }),
        ),
    ),
    () =>
      identity.observations.change((observation) =>
        items.has(observation.id) || mentions(`${observation.value} ${observation.quote}`)
          ? undefined
          : withoutQuote(observation, observation.value),
      ),
    () =>
      agenda.items.change((goal) => {
        if (items.has(goal.id) || mentions(`${goal.text} ${goal.quote}`)) return undefined;
        // The turn that last touched a goal may be where its next action came from.
        const isTainted = mentions(goal.nextAction ?? '') || tombstone.turns.includes(goal.touched.turn);
        return goal.nextAction && isTainted ? { ...goal, nextAction: undefined } : goal;
      }),
    // An exemplar is signed as it stands, so it goes whole. It is cheap, and goes whichever chat it came from.
    () =>
      persona.withdraw(
        'forget',
        ({ turn_id, text, self_reference_snippet }) =>
          tombstone.turns.includes(turn_id) ||
          finder.has(`${text} ${self_reference_snippet}`, [...tombstone.subjects, ...tombstone.traces]),
        now,
      ),
    () =>
      persona.changeChats((chats) =>
        chats
          .map((chat) => ({ ...chat, replies: chat.replies.filter(({ turn }) => !tombstone.turns.includes(turn)) }))
          .filter(({ replies }) => replies.length > 0),
      ),
    () => identity.own.update((own) => unlessSame(own, cleanOwnWords(own, scrub))),
    () => sessions.rewrite((records, session) => cleanLog(records, session, tombstone, finder)),
  ];
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => failures.push(error));
  return failures;
}

/** The stores write nothing when they are given back the same object. */
function unlessSame<T>(before: T, after: T): T {
  return JSON.stringify(before) === JSON.stringify(after) ? before : after;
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
    tone: scrub(version.tone),
    pace: scrub(version.pace),
    values: version.values.filter(scrub),
    author: isIntact ? version.author : 'traits',
  };
}

function cleanOwnWords(own: IdentityFile, scrub: (text: string) => string): IdentityFile {
  const clean = (text: string | null | undefined): typeof text => text && (scrub(text) || undefined);
  const overrides = Object.entries(own.context_overrides ?? {}).map(
    ([name, mode]) => [name, { ...mode, prompt: scrub(mode.prompt), trigger: clean(mode.trigger) }] as const,
  );
  return {
    ...own,
    identity: own.identity && {
      ...own.identity,
      prompt: clean(own.identity.prompt),
      tone: clean(own.identity.tone),
      pace: clean(own.identity.pace),
      values: own.identity.values && own.identity.values.filter(scrub),
    },
    context_overrides: own.context_overrides && Object.fromEntries(overrides),
  };
}

function cleanLog(
  records: readonly SessionRecord[],
  session: string,
  tombstone: Tombstone,
  finder: PhraseFinder,
): SessionRecord[] {
  // An import that is still queued would teach a forgotten fact anew, wherever that was first said.
  const isTouched =
    session === IMPORT_SESSION ||
    tombstone.sessions.includes(session) ||
    records.some((record) => record.type === 'reply' && record.used.some((id) => tombstone.items.includes(id)));
  const phrases = [...tombstone.subjects, ...(isTouched ? tombstone.traces : [])];
  return records.map((record) => {
    if (record.type !== 'turn' && record.type !== 'reply') return record;
    const isEmptied = tombstone.turns.includes(record.type === 'turn' ? record.id : record.turn);
    return { ...record, text: isEmptied ? '' : finder.scrub(record.text, phrases) };
  });
}
