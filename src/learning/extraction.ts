import { LIMITS } from '../base/limits';
import type { Scope } from '../base/vocabulary';
import type { Preference } from '../identity/observation';
import type { Tagger } from '../models/tagger/port';
import type { Asker } from './asking';
import { type Candidate, findCandidates } from './candidates';
import { confirm } from './confirmation';
import { type Findings, type FoundFact, merge, noFindings } from './findings';
import type { Prose } from './own-prose';
import { inferObservations } from './signals';
import { findThroughEnglish } from './translation';
import { readWholeMessage } from './whole-message';
import { type ModeContext, wishOf } from './wishes';

export interface Message {
  prose: Prose;
  isEnglish: boolean;
  modes: ModeContext;
  followsReply: boolean;
}

export interface Extraction {
  /** What needs no model: wishes that the tagger found, and what code measures. */
  immediate: Findings;
  /** The rest. It asks the model only if the message gives a reason to. */
  withModel(asker: Asker): Promise<Findings>;
}

/** The tagger's probability, with the model's verdict weighed in, above which a fact is saved without asking. */
const SURE_OF_FACT = 0.8;
const WORTH_SUGGESTING = 0.55;
/** The model is the weaker judge, so it can tip a close call and not overrule the tagger. */
const MODEL_WEIGHT = 0.3;
const SURE_OF_RETRACTION = 0.6;
const PERSONAL = 0.6;
const MOST_FACTS = 12;

/** From one message to what it teaches. `tagger` is absent when its encoder is not on this machine. */
export async function extract(
  message: Message,
  tagger: Tagger | undefined,
  readsWholeMessage: boolean,
): Promise<Extraction> {
  const { prose, isEnglish, modes, followsReply } = message;
  if (!/\p{L}/u.test(prose.text)) return { immediate: noFindings(), withModel: () => Promise.resolve(noFindings()) };
  const tagging = isEnglish ? await tagger?.tag(prose.text) : undefined;
  const tagged = findCandidates(prose, tagging?.spans ?? []);
  const wishes = tagged.flatMap((candidate) => wishOf(candidate, modes) ?? []);
  const inferred = isEnglish ? inferObservations(prose, { mood: tagging?.mood, followsReply }) : [];
  // "too wordy" is a wish, not a sign of terseness, and "stop saying lol" is no sign of a casual tone.
  const isExplained = ({ trait, value }: Preference): boolean =>
    value === 'terse' ? tagged.length > 0 : trait !== 'other' && wishes.length > 0;
  const immediate = merge({ observations: [...wishes, ...inferred.filter((sign) => !isExplained(sign))] });

  async function withModel(asker: Asker): Promise<Findings> {
    if (tagger && !isEnglish && !readsWholeMessage)
      return fromTranslation(await findThroughEnglish(asker, tagger, prose), modes);
    const read =
      !tagger || readsWholeMessage
        ? await readWholeMessage(asker, prose, readsWholeMessage)
        : { candidates: [], notes: [] };
    const added = read.candidates.filter((a) => !tagged.some((b) => a.start < b.end && b.start < a.end));
    const findings = merge({
      notes: read.notes,
      observations: added.flatMap((candidate) => wishOf(candidate, modes) ?? []),
    });
    for (const candidate of [...tagged, ...added].filter(({ label }) => label === 'fact').slice(0, MOST_FACTS)) {
      const { text, quote, probability, note } = await confirm(asker, candidate);
      const certainty = sigmoid(logit(candidate.probability) + MODEL_WEIGHT * logit(probability));
      if (note) findings.notes.push(note);
      if (certainty < WORTH_SUGGESTING) findings.notes.push('The model found that a marked clause is no lasting fact.');
      else
        findings.facts.push(
          factOf(
            candidate,
            isEnglish && text.length <= LIMITS.factCharacters ? text : candidate.quote,
            quote,
            certainty,
          ),
        );
    }
    return merge(findings, { retractions: tagged.filter(isRetraction).map(({ quote }) => ({ quote, gist: quote })) });
  }
  return { immediate, withModel };
}

function fromTranslation(candidates: readonly (Candidate & { original: string })[], modes: ModeContext): Findings {
  const facts = new Map<string, FoundFact>();
  for (const candidate of candidates.filter(({ label }) => label === 'fact')) {
    const { original, quote, probability } = candidate;
    // Two spans that could not be told apart in the user's sentence are one fact.
    const earlier = facts.get(original);
    const fact = earlier?.isSure ? earlier : factOf(candidate, original, original, probability);
    facts.set(original, { ...fact, gist: earlier ? `${earlier.gist}, ${quote}` : quote });
  }
  return merge({
    facts: [...facts.values()],
    observations: candidates.flatMap((candidate) => wishOf(candidate, modes, candidate.original) ?? []),
    retractions: candidates.filter(isRetraction).map(({ original, quote }) => ({ quote: original, gist: quote })),
  });
}

function isRetraction({ label, probability }: Candidate): boolean {
  return label === 'retract' && probability >= SURE_OF_RETRACTION;
}

function factOf(candidate: Candidate, text: string, quote: string, certainty: number): FoundFact {
  return { text, quote, topic: candidate.topic.value, scope: scopeOf(candidate), isSure: certainty >= SURE_OF_FACT };
}

/** Personal facts are global; in doubt, the workspace. */
export function scopeOf({ personal }: Candidate): Scope {
  return personal >= PERSONAL ? 'global' : 'workspace';
}

function logit(probability: number): number {
  const bounded = Math.min(0.995, Math.max(0.005, probability));
  return Math.log(bounded / (1 - bounded));
}

function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
