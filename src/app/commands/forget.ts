import { refusal } from '../../base/problem';
import { SCOPE_NAMES } from '../../base/scope-names';
import { count, oneLine, shorten, words } from '../../base/text';
import { forget, type Forgettable } from '../../knowledge/forgetting';
import { removeTrait } from '../../knowledge/identity-editing';
import type { Knowledge } from '../../knowledge/knowledge';
import {
  keywordsOf,
  matching,
  memoriesIn,
  type Sentence,
  sentencesAbout,
  sentencesWithWording,
  taughtIn,
} from '../../knowledge/mentions';
import type { Uses } from '../../knowledge/services';
import type { Memory } from '../../memory/memory';
import { PhraseFinder } from '../../memory/phrase-finder';
import type { CommandResult, ResultLine } from '../../protocol/events';
import { item, line } from '../../protocol/lines';
import { memoryPage } from '../views/memories';
import { askFor, type Invocation, type Outcome, say, splitWord } from './command';
import { deleteChat, deleteSource } from './delete-chat';

type Choice = NonNullable<CommandResult['choices']>[number];

const MOST_LISTED = 50;
const MOST_CHOICES = 10;
const ELSEWHERE = 'in another project';
/** More sentences than this are likelier a slip than a wish, so they are shown first. */
const MOST_ERASED_UNASKED = 10;

export async function forgetCommand(invocation: Invocation): Promise<Outcome> {
  const { person, argument } = invocation;
  if (!argument) return askFor('Forget what has these words…', '/forget', { type: 'forget-words', text: '' });
  if (/^(?:that|this)$/i.test(argument))
    return (await forgetLastMessage(invocation)) ?? say('There is no earlier message in this chat.');
  const [flag, rest] = splitWord(argument);
  if (flag === '--chat') return deleteChat({ ...invocation, argument: rest });
  if (flag === '--source') return deleteSource({ ...invocation, argument: rest });
  if (flag === '--id') return { ...say('Forgotten.'), ...(await forgetById(person, rest)) };
  if (flag === '--sentences') return eraseSentences(person, rest);
  if (flag === '--all') return forgetWords(person, rest, 'named');
  if (flag === '--similar') return forgetWords(person, rest, 'similar');
  return forgetWords(person, argument);
}

/** "Forget my last approach" is about the work, and erases nothing unless something remembered matches. */
export async function forgetIfRemembered(
  person: Uses<'clock' | 'everywhere' | 'knowledge'>,
  subject: string,
): Promise<Outcome | undefined> {
  const { named, similar, isQuoted } = matching(await memoriesIn(await person.everywhere()), subject);
  return isQuoted || named.length + similar.length > 0 ? forgetWords(person, subject) : undefined;
}

/** `confirmed` says how far the user has agreed that it reaches. Without it, only what leaves no doubt is erased. */
export async function forgetWords(
  person: Uses<'clock' | 'everywhere' | 'knowledge'>,
  given: string,
  confirmed?: 'named' | 'similar',
): Promise<Outcome> {
  const subject = oneLine(given);
  if (new PhraseFinder().phrases([subject]).length === 0) return offerEverydayWord(person, subject);
  const everywhere = await person.everywhere();
  const { named, similar } = matching(await memoriesIn(everywhere), subject);
  if (confirmed === 'similar') {
    const forgotten = await forget(person, { memories: [...named, ...similar], subject, wording: subject });
    return { lines: reportForgotten(forgotten) ?? [line('Any sentence with such words is gone from the chat logs.')] };
  }
  const sentences = await sentencesWithWording(everywhere, subject, named);
  const isInDoubt = named.length > 1 || similar.length > 0 || sentences.length > MOST_ERASED_UNASKED;
  if (isInDoubt && !confirmed) return askFirst(everywhere, subject, { named, similar, sentences });

  const forgotten = await forget(person, { memories: named, wording: subject });
  const offer = await offerSentences(everywhere, named, subject);
  const report = reportForgotten(forgotten);
  if (report) return { lines: [...report, ...offer.lines], choices: offer.choices };
  const near = await memoryPage(person, { search: subject, offset: 0, limit: 5 });
  return {
    lines: [line('No memory has those words. Any sentence or quote with them is erased.'), ...offer.lines],
    choices: [...(offer.choices ?? []), ...near.rows.map(choiceToForget)],
  };
}

async function askFirst(
  everywhere: readonly Knowledge[],
  subject: string,
  { named, similar, sentences }: { named: Memory[]; similar: Memory[]; sentences: string[] },
): Promise<Outcome> {
  const all = [...named, ...similar];
  const others = similar.length > 0 ? ((await sentencesAbout(everywhere, [subject], all)).get(subject) ?? []) : [];
  const [only] = named.length === 1 ? named : [];
  const exact = amounts(named.length, sentences.length);
  const isOnlyChoice = only && sentences.length === 0;
  // Two projects may have the very same rule, and the user has to tell which is which.
  const open = everywhere.filter(({ folders }) => folders.workspace === everywhere[0]?.folders.workspace);
  const here = new Set((await memoriesIn(open)).map(({ id }) => id));
  const choiceOf = (memory: Memory): Choice => {
    const { label, command } = choiceToForget(memory);
    return { label: here.has(memory.id) ? label : `${label} ${ELSEWHERE}`, command };
  };
  return {
    lines: [
      line(`Nothing is erased yet. Choose what to forget, which cannot be undone.`),
      ...listed(
        all.map((memory) => describe(memory, here.has(memory.id))),
        MOST_LISTED,
      ),
      ...(sentences.length + others.length > 0 ? [line('Sentences in your chats, imports and prompts:')] : []),
      ...listed([...new Set([...sentences, ...others.map(({ text }) => text)])].map(quoted), MOST_CHOICES),
    ],
    choices: [
      ...(exact
        ? [
            {
              label: isOnlyChoice ? choiceOf(only).label : `Forget ${exact} with "${shorten(subject, 40)}"`,
              command: `/forget --all ${subject}`,
            },
          ]
        : []),
      ...(isOnlyChoice ? similar : all).slice(0, MOST_CHOICES).map(choiceOf),
      ...(similar.length > 0 && all.length + others.length > 1
        ? [
            {
              label: `Forget all that is like it: ${amounts(all.length, Math.max(sentences.length, others.length))}`,
              command: `/forget --similar ${subject}`,
            },
          ]
        : []),
    ],
  };
}

/** "Will" is a name and an everyday word, and erasing every sentence that has it would take far more than was meant. */
async function offerEverydayWord(person: Uses<'clock' | 'knowledge'>, subject: string): Promise<Outcome> {
  const wanted = words(subject);
  const { rows } = await memoryPage(person, { search: subject, offset: 0, limit: Infinity });
  const named = rows.filter(({ text }) => wanted.length > 0 && wanted.every((word) => words(text).includes(word)));
  if (named.length === 0) throw refusal('No memory has that. Name what to forget with a word that stands out.');
  return {
    lines: [line(`"${shorten(subject, 40)}" is also an everyday word, so choose what to forget.`)],
    choices: named.slice(0, MOST_CHOICES).map(choiceToForget),
  };
}

/** For a Forget button, where the row's going says enough unless there is something to offer. */
export async function forgetItem(
  person: Uses<'clock' | 'everywhere' | 'knowledge'>,
  ...ids: string[]
): Promise<Outcome> {
  return (await forgetById(person, ...ids)) ?? { lines: [] };
}

/** Gives the offer of other sentences, if there are any. A memory may be another project's, since a question lists those too. */
async function forgetById(
  person: Uses<'clock' | 'everywhere' | 'knowledge'>,
  ...ids: string[]
): Promise<Outcome | undefined> {
  const everywhere = await person.everywhere();
  const memories = (await memoriesIn(everywhere)).filter((memory) => ids.includes(memory.id));
  const traits = (await person.knowledge.observations.all().catch(() => [])).filter(({ id }) => ids.includes(id));
  const others = memories.filter((memory) => !traits.some(({ id }) => id === memory.id));
  if (traits.length + others.length === 0) throw refusal('That is no longer kept here: it was forgotten or undone.');
  for (const trait of traits) await removeTrait(person, trait);
  if (others.length > 0) await forget(person, { memories: others });
  const { lines, choices } = await offerSentences(everywhere, memories);
  return choices && { lines: [line('Forgotten. Erase the other sentences that mention it too?'), ...lines], choices };
}

/** The sentences that are left and may mention what was forgotten. A word that is in many has a choice of its own. */
async function offerSentences(
  everywhere: readonly Knowledge[],
  forgotten: readonly Memory[],
  subject?: string,
): Promise<Outcome> {
  const given = subject === undefined ? [] : [oneLine(subject.replaceAll(',', ' '))];
  const found = [...(await sentencesAbout(everywhere, [...given, ...keywordsOf(forgotten)]))];
  const rare = found.filter(([, { length }]) => length > 0 && length <= MOST_ERASED_UNASKED);
  // Whoever names Bjorn, the TypeScript tutor, has no thought of all their talk about TypeScript.
  const common = found
    .filter(([word, { length }]) => length > MOST_ERASED_UNASKED && (subject === undefined || given.includes(word)))
    .sort(([, a], [, b]) => a.length - b.length);
  const groups = [...(rare.length > 0 ? [rare] : []), ...common.map((one) => [one])].map((group) => ({
    subjects: group.map(([word]) => word),
    sentences: distinct(group.flatMap(([, sentences]) => sentences)),
  }));
  if (groups.length === 0) return { lines: [] };
  return {
    lines: groups.flatMap(({ subjects, sentences }) => [
      line(`Your chats and imports still have ${count(sentences.length, 'sentence')} with ${alternatives(subjects)}:`),
      ...listed(
        sentences.map(({ text }) => quoted(text)),
        subjects.length > 1 ? MOST_LISTED : MOST_CHOICES,
      ),
    ]),
    choices: groups.map(({ subjects, sentences: { length } }) => ({
      label: `Erase ${count(length, 'sentence')} ${groups.length > 1 ? `with ${alternatives(subjects)}` : 'too'}`,
      command: `/forget --sentences ${subjects.join(', ')}`,
    })),
  };
}

/** Leaves every memory, and the sentences that taught them. */
export async function eraseSentences(
  person: Uses<'clock' | 'everywhere' | 'knowledge'>,
  list: string,
): Promise<Outcome> {
  const subjects = list.split(',').map(oneLine);
  if (new PhraseFinder().phrases(subjects).length === 0) throw refusal('Name the sentences by a word that stands out.');
  const sentences = distinct([...(await sentencesAbout(await person.everywhere(), subjects)).values()].flat());
  await forget(person, { sentences });
  return say(`Erased ${count(sentences.length, 'sentence')}.`);
}

/** Erases the chat's last message, its reply and what it taught, learned yet or not. Gives nothing if there is none. */
export async function forgetLastMessage({ person, session }: Invocation): Promise<Outcome | undefined> {
  const { knowledge } = person;
  const last = session && (await knowledge.sessions.read(session)).lastSaid;
  if (!last) return undefined;
  let taught: Memory[] = [];
  let repeated: Memory[] = [];
  const forgotten = await forget(person, async () => {
    const said = (await memoriesIn([knowledge])).filter(({ sources }) => sources.some(({ turn }) => turn === last));
    taught = said.filter(({ sources }) => sources[0]?.turn === last);
    repeated = said.filter((memory) => !taught.includes(memory));
    return { turns: [last], memories: await taughtIn(knowledge, last) };
  });
  const offer = await offerSentences(await person.everywhere(), taught, '');
  return {
    lines: [
      line('Your last message is forgotten, with its reply.'),
      ...(reportForgotten(forgotten) ?? []),
      ...(repeated.length > 0 ? [line('You had said this before, so it is still remembered:')] : []),
      ...repeated.map((memory) => describe(memory)),
      ...offer.lines,
    ],
    choices: [...repeated.map(choiceToForget), ...(offer.choices ?? [])],
  };
}

function reportForgotten({ memories = [] }: Forgettable): ResultLine[] | undefined {
  const stated = memories.filter(({ kind }) => kind !== 'inferred');
  const parts = [...new Set(stated.map(({ kind }) => kind))].map((kind) =>
    count(stated.filter((memory) => memory.kind === kind).length, kind, kind === 'wish' ? 'wishes' : undefined),
  );
  const what = new Intl.ListFormat('en-GB').format(parts);
  if (!what) return undefined;
  return [
    line(`Forgot ${what}, and the sentences in the chat logs.`),
    ...listed(
      stated.map(({ text }) => item(text)),
      MOST_LISTED,
    ),
  ];
}

function choiceToForget({ id, text }: { id: string; text: string }): Choice {
  return { label: `Forget "${shorten(text, 60)}"`, command: `/forget --id ${id}` };
}

function describe({ text, state, scope }: Memory, isHere = true): ResultLine {
  return item(text, [state, isHere ? SCOPE_NAMES[scope] : ELSEWHERE].filter(Boolean).join(' · '));
}

function quoted(sentence: string): ResultLine {
  return item(`"${shorten(oneLine(sentence), 160)}"`);
}

function listed(lines: ResultLine[], most: number): ResultLine[] {
  return lines.length > most ? [...lines.slice(0, most), line(`${lines.length - most} more.`)] : lines;
}

function amounts(memories: number, sentences: number): string {
  const parts = [memories > 0 && count(memories, 'memory', 'memories'), sentences > 0 && count(sentences, 'sentence')];
  return parts.filter(Boolean).join(' and ');
}

function alternatives(subjects: readonly string[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(subjects.map((one) => `"${shorten(one, 40)}"`));
}

function distinct(sentences: readonly Sentence[]): Sentence[] {
  return [...new Map(sentences.map((sentence) => [`${sentence.turn} ${sentence.text}`, sentence])).values()];
}
