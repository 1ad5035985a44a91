import { LIMITS } from '../base/limits';
import { opensWithPronoun } from '../base/terms';
import type { Scope } from '../base/vocabulary';
import { bareValue } from '../facts/corrections';
import type { FoundFact, Retraction } from '../facts/found';
import { type FoundGoal, goalsIn } from '../goals/finding';
import type { Tagger } from '../models/tagger/port';
import { type FoundObservation, type Preference, slotOf } from '../style/observation';
import type { Asker } from './asking';
import { type Candidate, findCandidates, MAKE_BELIEVE } from './candidates';
import { certaintyOf, LIKELY, SURE_OF_FACT, WORTH_SUGGESTING } from './certainty';
import { confirm } from './confirmation';
import { type Findings, merge, noFindings } from './findings';
import { type Prose, unquoted } from '../archive/own-prose';
import { isTakingBack } from './plain-commands';
import { overlaps } from './ranges';
import { inferObservations } from './signals';
import { tagText } from './tagging';
import { findThroughEnglish, type TranslatedCandidate } from './translation';
import { readWholeMessage } from './whole-message';
import { type ModeContext, wishesIn } from './wishes';

export interface Message {
  passages: readonly Prose[];
  saidAt: Date;
  isEnglish: boolean;
  modes: ModeContext;
  followsReply: boolean;
}

export interface Extraction {
  /** What needs no model: wishes that the tagger found, and what code measures. */
  immediate: Findings;
  goals: FoundGoal[];
  /** Whether there is no rest: nothing to ask the model, and nothing that bears on a known fact. */
  isComplete: boolean;
  /** The rest. It asks the model only if the message gives a reason to. */
  withModel(asker: Asker): Promise<Findings>;
}

const SURE_OF_GOAL = 0.85;
const SURE_OF_RETRACTION = 0.5;
const PERSONAL = 0.6;

/** From one message to what it teaches. `tagger` is absent when it did not load. */
export async function extract(
  message: Message,
  tagger: Tagger | undefined,
  readsWholeMessage: boolean,
  signal: AbortSignal,
): Promise<Extraction> {
  const parts: Extraction[] = [];
  for (const prose of message.passages) {
    // The next reply needs the tagger too.
    signal.throwIfAborted();
    parts.push(await extractPassage(prose, message, tagger, readsWholeMessage));
    if (MAKE_BELIEVE.test(prose.text)) break;
  }
  return {
    immediate: withoutRepeats(parts.map(({ immediate }) => immediate)),
    goals: [...new Map(parts.flatMap(({ goals }) => goals).map((goal) => [goal.quote, goal])).values()],
    isComplete: parts.every(({ isComplete }) => isComplete),
    async withModel(asker) {
      const found: Findings[] = [];
      for (const part of parts) found.push(await part.withModel(asker));
      return withoutRepeats(found);
    },
  };
}

/** A message counts once, however long it is. Of two wishes on one trait the later holds. */
function withoutRepeats(parts: readonly Findings[]): Findings {
  const { facts, observations, ...rest } = merge(...parts);
  const keyOf = (found: FoundObservation): string =>
    found.source === 'stated' && found.isSure ? slotOf(found) : `${found.source} ${slotOf(found)} ${found.value}`;
  const surestLast = facts.toSorted((a, b) => Number(a.isSure) - Number(b.isSure));
  const surest = new Map(surestLast.map((fact) => [fact.text, fact]));
  return {
    ...rest,
    facts: facts.filter((fact) => surest.get(fact.text) === fact),
    observations: [...new Map(observations.map((found) => [keyOf(found), found])).values()],
  };
}

async function extractPassage(
  prose: Prose,
  { isEnglish, modes, followsReply, saidAt }: Message,
  tagger: Tagger | undefined,
  readsWholeMessage: boolean,
): Promise<Extraction> {
  // A bare "I was joking" names nothing, and as a retraction would end whichever fact fits it best.
  if (!/\p{L}/u.test(prose.text) || isTakingBack(prose.text))
    return { immediate: noFindings(), goals: [], isComplete: true, withModel: () => Promise.resolve(noFindings()) };
  const tagging = isEnglish && tagger ? await tagText(tagger, prose.text) : undefined;
  const tagged = findCandidates(prose, tagging?.spans ?? []);
  const wishes = wishesIn(tagged, modes);
  const inferred = isEnglish ? inferObservations(prose, { mood: tagging?.mood, followsReply }) : [];
  // "too wordy" is a wish, not a sign of terseness, and "stop saying lol" is no sign of a casual tone.
  const isExplained = ({ trait, value }: Preference): boolean =>
    value === 'terse' ? tagged.length > 0 : trait !== 'other' && wishes.length > 0;
  const immediate = merge({ observations: [...wishes, ...inferred.filter((sign) => !isExplained(sign))] });

  async function withModel(asker: Asker): Promise<Findings> {
    if (tagger && !readsWholeMessage) {
      return isEnglish
        ? confirmAll(asker, tagged, isEnglish)
        : fromTranslation(await findThroughEnglish(asker, tagger, prose), modes);
    }
    const { candidates, notes } = await readWholeMessage(asker, prose, readsWholeMessage);
    const added = candidates.filter((found) => !tagged.some((other) => overlaps(found, other)));
    const observations = wishesIn(added, modes);
    return merge({ notes, observations }, await confirmAll(asker, [...tagged, ...added], isEnglish));
  }
  const goals = tagged.filter(({ label, probability }) => label === 'goal' && probability >= SURE_OF_GOAL);
  const isComplete = !!tagging && !readsWholeMessage && likelyFacts(tagged).length + retractionsIn(tagged).length === 0;
  return { immediate, goals: goalsIn(goals, unquoted(prose), saidAt), isComplete, withModel };
}

/** Has the model judge and word each fact. In another language the user's own words stay, since it would translate them. */
async function confirmAll(asker: Asker, candidates: readonly Candidate[], isEnglish: boolean): Promise<Findings> {
  const findings = merge({ retractions: retractionsIn(candidates) });
  for (const candidate of new Map(likelyFacts(candidates).map((fact) => [fact.quote, fact])).values()) {
    const { text, quote, probability, note } = await confirm(asker, candidate, scopeOf(candidate));
    // A fact that does not say whom it is about is for the user to complete.
    const asClause = certaintyOf(candidate, candidates, probability);
    const certainty = Math.min(
      asClause,
      opensWithPronoun(text) && !/\bUser\b|\bteam\b/.test(text) ? WORTH_SUGGESTING : 1,
    );
    const value = isEnglish && asClause >= LIKELY ? bareValue(candidate.quote) : undefined;
    const wording = isEnglish && text.length <= LIMITS.factCharacters ? text : candidate.quote;
    if (note) findings.notes.push(note);
    if (certainty >= WORTH_SUGGESTING)
      findings.facts.push({ ...factOf(candidate, wording, quote, certainty), bareValue: value });
    else
      findings.notes.push(
        'A marked clause was dropped: the model and the tagger together doubt that it is a lasting fact.',
      );
  }
  return findings;
}

/** Below this, most of what the tagger marks is the task at hand, and not worth seconds of the model's time. */
function likelyFacts(candidates: readonly Candidate[]): Candidate[] {
  return candidates.filter((found) => found.label === 'fact' && certaintyOf(found, candidates) >= LIKELY);
}

function fromTranslation(candidates: readonly TranslatedCandidate[], modes: ModeContext): Findings {
  const facts = new Map<string, FoundFact>();
  for (const candidate of candidates.filter(({ label }) => label === 'fact')) {
    const { original, quote } = candidate;
    const certainty = certaintyOf(candidate, candidates);
    if (certainty < WORTH_SUGGESTING) continue;
    // Two spans that could not be told apart in the user's sentence are one fact.
    const earlier = facts.get(original);
    const fact = earlier?.isSure ? earlier : factOf(candidate, original, original, certainty);
    facts.set(original, { ...fact, gist: earlier ? `${earlier.gist}, ${quote}` : quote });
  }
  return merge({
    facts: [...facts.values()],
    observations: wishesIn(candidates, modes),
    retractions: retractionsIn(candidates),
  });
}

/** Where nothing is clear, any span at all lets the message be compared with what is known, to a stricter standard. */
function retractionsIn(candidates: readonly Candidate[]): Retraction[] {
  const clear = candidates.filter(({ label, probability }) => label === 'retract' && probability >= SURE_OF_RETRACTION);
  if (clear.length > 0) return clear.map(({ quote, message }) => ({ gist: quote, message }));
  const hasFact = candidates.some(({ label, probability }) => label === 'fact' && probability >= LIKELY);
  const faint = candidates.find(({ label }) => ['fact', 'retract', 'goal'].includes(label));
  return faint && !hasFact ? [{ gist: faint.quote, message: faint.message, isFaint: true }] : [];
}

function factOf(candidate: Candidate, text: string, quote: string, certainty: number): FoundFact {
  const { message, topic, isCut } = candidate;
  return {
    text,
    quote,
    message,
    topic: topic.value,
    scope: scopeOf(candidate),
    isSure: certainty >= SURE_OF_FACT && !isCut,
    isLikely: certainty >= LIKELY && !isCut,
  };
}

/** Personal facts are global; in doubt, the workspace. */
export function scopeOf({ personal }: Candidate): Scope {
  return personal >= PERSONAL ? 'global' : 'workspace';
}
