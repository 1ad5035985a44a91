import { derivedId } from '../base/ids';
import { SCOPES } from '../base/vocabulary';
import type { Mention } from '../facts/fact';
import { removeAbandonedCopies } from '../storage/locks';
import { wordGuide } from '../style/guide';
import type { IdentityFile } from '../style/identity-file';
import { type Preference, styleKey } from '../style/observation';
import type { Version } from '../style/versions';
import { isFreeText } from '../style/wording';
import { Eraser } from './eraser';
import type { Knowledge } from './knowledge';
import type { Tombstone } from './tombstones';

/** Removes what a tombstone names from one workspace and the global scope. Doing it twice writes nothing. Gives what failed. */
export async function purge(knowledge: Knowledge, tombstone: Tombstone, now: Date): Promise<unknown[]> {
  const { facts, identity, agenda, persona, recall, sessions, folders } = knowledge;
  const eraser = new Eraser(tombstone);
  const items = new Set(tombstone.items);
  const mentions = (text: string): boolean => eraser.names(text);
  const scrub = (text: string): string => eraser.scrub(text);
  const isErased = (trait: Preference): boolean =>
    isFreeText(trait) &&
    (tombstone.wishes.includes(derivedId(tombstone.salt, styleKey(trait))) || mentions(trait.value));

  const steps = [
    // First, or a window that stalled in the middle of a commit could put its copy in place behind the purge.
    ...[folders.global, folders.workspace, sessions.folder].map((folder) => () => removeAbandonedCopies(folder)),
    () =>
      facts.items.change((fact) => {
        if (items.has(fact.id) || mentions(fact.text) || mentions(fact.gist ?? '')) return undefined;
        const [first, ...later] = fact.mentions;
        const clean = (mention: Mention): Mention => ({ ...mention, quote: eraser.quote(mention, fact.text) });
        const repeats = later.filter(({ turn }) => !tombstone.turns.includes(turn));
        return unlessSame(fact, { ...fact, mentions: [clean(first), ...repeats.map(clean)] });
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
      identity.observations.change((observation) => {
        if (items.has(observation.id) || (isFreeText(observation) && mentions(observation.value))) return undefined;
        // What is inferred quotes any piece of its message.
        const isTainted = observation.source === 'inferred' && tombstone.taught.includes(observation.turn);
        const quote = isTainted ? '' : eraser.quote(observation, observation.value);
        return unlessSame(observation, { ...observation, quote });
      }),
    () =>
      agenda.items.change((goal) => {
        if (items.has(goal.id) || mentions(goal.text)) return undefined;
        // The turn that last touched a goal may be where its next action came from.
        const isTainted = mentions(goal.nextAction ?? '') || tombstone.turns.includes(goal.touched.turn);
        const quote = eraser.quote({ ...goal.set, quote: goal.quote }, goal.text);
        return unlessSame(goal, { ...goal, quote, nextAction: isTainted ? undefined : goal.nextAction });
      }),
    // Before the exemplars, since the logs tell which replies drew on an item.
    () => sessions.rewrite((records, session) => eraser.log(records, session)),
    // An exemplar is signed as it stands, so it goes whole.
    () =>
      persona.withdraw(
        'forget',
        ({ turn_id, text, self_reference_snippet }) =>
          [text, self_reference_snippet].some((part) => eraser.reply(turn_id, part) !== part),
        now,
      ),
    () =>
      persona.changeChats((chats) =>
        chats
          .map((chat) => ({ ...chat, replies: chat.replies.filter(({ turn }) => !tombstone.turns.includes(turn)) }))
          .filter(({ replies }) => replies.length > 0),
      ),
    () => identity.own.update((own) => unlessSame(own, cleanOwnWords(own, scrub))),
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
