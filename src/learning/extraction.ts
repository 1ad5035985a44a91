import { type Prose, unquoted } from '../archive/own-prose';
import { tellsOfChange } from '../base/change';
import { LIMITS } from '../base/limits';
import { REDACTED } from '../base/redaction';
import { opensWithPronoun } from '../base/terms';
import { sentences, trimClause } from '../base/text';
import type { Scope } from '../base/vocabulary';
import { bareValue } from '../facts/corrections';
import type { FoundFact, Retraction } from '../facts/found';
import { type FoundGoal, goalsIn } from '../goals/finding';
import type { TaggedSpan, Tagger } from '../models/tagger/port';
import { type FoundObservation, type Preference, slotOf } from '../style/observation';
import type { Asker } from './asking';
import { type Candidate, findCandidates, MAKE_BELIEVE } from './candidates';
import { certaintyOf, LIKELY, SURE_OF_FACT, WORTH_SUGGESTING } from './certainty';
import { confirm } from './confirmation';
import { type Findings, merge, noFindings } from './findings';
import { withIntroduction } from './introductions';
import { isTakingBack } from './plain-commands';
import { overlaps } from '../base/ranges';
import { inferObservations } from './signals';
import { standingAlone } from './standing-alone';
import { findThroughEnglish, type TranslatedCandidate } from './translation';
import { readWholeMessage } from './whole-message';
import { type ModeContext, wishesIn } from './wishes';

export interface Message {
  passages: readonly Prose[];
  saidAt: Date;
  isEnglish: boolean;
  modes: ModeContext;
  followsReply: boolean;
  /** The end of the assistant's reply that it answers. */
  lastWords?: string;
}

export interface Extraction {
  /** What needs no model: wishes that the tagger found, and what code measures. */
  immediate: Findings;
  goals: FoundGoal[];
  /** What the tagger takes for a password or a key. */
  secrets: string[];
  /** Whether there is no rest: nothing to ask the model, and nothing that bears on a known fact. */
  isComplete: boolean;
  /** The rest. It asks the model only if the message gives a reason to. */
  withModel(asker: Asker): Promise<Findings>;
}

const SURE_OF_ASSENT = 0.7;
const SURE_OF_SECRET = 0.95;
const LONGEST_REMARK = 120;
const ALLOWS = /\b(?:can(?!['’]t| (?:you|we)\b)|may|allowed|fine|ok(?:ay)?)\b/i;
const SHORTEST_SECRET = 5;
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
    parts.push(
      await extractPassage(
        prose,
        parts.length === 0 ? message : { ...message, lastWords: undefined },
        tagger,
        readsWholeMessage,
      ),
    );
    if (MAKE_BELIEVE.test(prose.text)) break;
  }
  return {
    immediate: withoutRepeats(parts.map(({ immediate }) => immediate)),
    goals: [...new Map(parts.flatMap(({ goals }) => goals).map((goal) => [goal.quote, goal])).values()],
    secrets: parts.flatMap(({ secrets }) => secrets),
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
  { isEnglish, modes, followsReply, saidAt, lastWords }: Message,
  tagger: Tagger | undefined,
  readsWholeMessage: boolean,
): Promise<Extraction> {
  // A bare "I was joking" names nothing, and as a retraction would end whichever fact fits it best.
  if (!/\p{L}/u.test(prose.text) || isTakingBack(prose.text))
    return {
      immediate: noFindings(),
      goals: [],
      secrets: [],
      isComplete: true,
      withModel: () => Promise.resolve(noFindings()),
    };
  const tagging = isEnglish && tagger ? await tagger.tag(prose.text, { context: lastWords }) : undefined;
  const marked = findCandidates(
    prose,
    tagger && tagging ? await withIntroduction(tagger, prose.text, tagging.spans) : [],
  );
  const tagged = tagger ? await standingAlone(tagger, marked) : marked;
  const wishes = wishesIn(tagged, modes);
  const inferred = isEnglish ? inferObservations(prose, { mood: tagging?.mood, followsReply }) : [];
  // "too wordy" is a wish, not a sign of terseness, and "stop saying lol" is no sign of a casual tone.
  // Whoever has to repeat a rule is not "often frustrated": they want the rule kept.
  const isExplained = ({ trait, value }: Preference): boolean =>
    value === 'terse' || value === 'frustrated' ? tagged.length > 0 : trait !== 'other' && wishes.length > 0;
  const lifted = tagging && tagged.length === 0 ? possibleLifting(unquoted(prose).trim()) : [];
  const accepted = acceptedProposals(tagged, lastWords);
  const immediate = merge({ observations: [...wishes, ...inferred.filter((sign) => !isExplained(sign))] });

  async function withModel(asker: Asker): Promise<Findings> {
    if (tagger && !readsWholeMessage) {
      return isEnglish
        ? merge({ facts: accepted, retractions: lifted }, await confirmAll(asker, tagged, isEnglish))
        : fromTranslation(await findThroughEnglish(asker, tagger, prose), modes);
    }
    const { candidates, notes } = await readWholeMessage(asker, prose, readsWholeMessage);
    const added = candidates.filter((found) => !tagged.some((other) => overlaps(found, other)));
    const observations = wishesIn(added, modes);
    return merge({ notes, observations, facts: accepted }, await confirmAll(asker, [...tagged, ...added], isEnglish));
  }
  const goals = tagged.filter(({ label, probability }) => label === 'goal' && probability >= SURE_OF_GOAL);
  const left = [...likelyFacts(tagged), ...retractionsIn(tagged), ...accepted, ...lifted];
  const isComplete = !!tagging && !readsWholeMessage && left.length === 0;
  const secrets = secretsIn(prose.text, tagging?.spans ?? []);
  return { immediate, goals: goalsIn(goals, unquoted(prose), saidAt), secrets, isComplete, withModel };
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

/** "Yes, and do it that way from now on" says nothing alone. Neither side's words are changed. */
function acceptedProposals(candidates: readonly Candidate[], proposal: string | undefined): FoundFact[] {
  const assent = candidates.find(({ label, probability }) => label === 'accept' && probability >= WORTH_SUGGESTING);
  if (!assent || !proposal) return [];
  const { quote, probability } = assent;
  const text = `The assistant proposed “${proposal}”, and User said “${quote}”`;
  return [{ text, quote, proposal, topic: 'rule', scope: 'workspace', isSure: probability >= SURE_OF_ASSENT }];
}

/** "Jobs can retry now" reports on the work, unless a rule says that they never do. Only the known facts can tell. */
function possibleLifting(remark: string): Retraction[] {
  const isRemark = remark.length <= LONGEST_REMARK && sentences(remark).length === 1 && !remark.includes('?');
  return isRemark && tellsOfChange(remark) && ALLOWS.test(remark)
    ? [{ gist: trimClause(remark), isFaint: true, isPermission: true }]
    : [];
}

/** A wrong guess costs the log a word. What is already redacted stands in brackets. */
function secretsIn(text: string, spans: readonly TaggedSpan[]): string[] {
  return spans
    .filter(({ label, probability }) => label === 'secret' && probability >= SURE_OF_SECRET)
    .map(({ start, end }) => text.slice(start, end))
    .filter((secret) => secret.length >= SHORTEST_SECRET && !/[[\]]/.test(secret) && !REDACTED.includes(secret));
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
