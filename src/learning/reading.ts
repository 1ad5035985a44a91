import { keptReplyOf, lastWordsOf } from '../archive/cutting';
import { unquoted } from '../archive/own-prose';
import type { Turn } from '../archive/session';
import { redact } from '../base/redaction';
import type { Scope } from '../base/vocabulary';
import { awaitingApproval } from '../knowledge/lesson';
import { loadedTagger } from '../knowledge/models';
import type { Uses } from '../knowledge/services';
import { defineModes } from '../style/modes';
import type { Asker } from './asking';
import { extract, type Message } from './extraction';
import type { Findings } from './findings';
import { languageIn } from './language';
import { passagesOf } from './passages';

export type Said = Pick<Turn, 'text' | 'at' | 'mode' | 'isModeChosen' | 'isObservable' | 'imported' | 'proposal'>;

/** All that one message teaches, as the settings let it through. */
export interface Reading {
  /** What needs no model, and so holds at once. */
  immediate: Findings;
  /** What the patterns missed when it was logged. No finding has them. */
  secrets: string[];
  /** Absent if that is all. It throws when the model cannot be had, or its answer is unusable. */
  rest?: (asker: Asker) => Promise<Findings>;
}

/** The one reading of a message: learning commits it, and `extract` prints it. */
export async function read(
  services: Uses<'knowledge' | 'log' | 'settings' | 'tagger'>,
  said: Said,
  earlier: readonly Turn[],
  signal: AbortSignal,
): Promise<Reading> {
  const settings = services.settings();
  const passages = passagesOf(said.text);
  const modes = defineModes([(await services.knowledge.identity.read(() => undefined)).own]);
  const message: Message = {
    passages,
    saidAt: new Date(said.at),
    isEnglish: languageIn(passages[0]?.text ?? '', earlier) === 'en',
    modes: {
      chosen: said.isModeChosen ? said.mode : undefined,
      own: modes.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name }) => name),
    },
    followsReply: earlier.slice(-3).some(({ reply }) => reply),
    lastWords: said.imported ? said.proposal : lastWordsOf(keptReplyOf(earlier.at(-1))),
  };
  const tagger = await loadedTagger(services);
  const extraction = await extract(message, tagger, settings['learning.readWholeMessage'], signal);
  if (extraction.secrets.length > 0) {
    const { text } = await redact(said.text, extraction.secrets);
    const clean = text === said.text ? undefined : await read(services, { ...said, text }, earlier, signal);
    if (clean) return { ...clean, secrets: [...extraction.secrets, ...clean.secrets] };
  }
  const admitted = (found: Findings): Findings => {
    const lesson = fitToSource({ ...found, observations: said.isObservable ? found.observations : [] }, said.imported);
    return settings['learning.approveFirst'] ? { ...lesson, ...awaitingApproval(lesson) } : lesson;
  };
  // What the user was working towards in another assistant's chat is long over.
  const aims = said.imported ? undefined : { goals: extraction.goals, said: passages.map(unquoted).join('') };
  return {
    secrets: [],
    immediate: admitted({ ...extraction.immediate, aims }),
    rest: extraction.isComplete ? undefined : async (asker) => admitted(await extraction.withModel(asker)),
  };
}

/** A file's clipped lines say nothing of how the user writes, and a project's file speaks for that project alone. */
function fitToSource(findings: Findings, imported: Said['imported']): Findings {
  if (!imported || imported.from === 'chat') return findings;
  const placed = <Found extends { scope: Scope }>(found: Found): Found =>
    imported.from === 'project-file' ? { ...found, scope: 'workspace' } : found;
  return {
    ...findings,
    facts: findings.facts.map(placed),
    observations: findings.observations.filter(({ source }) => source === 'stated').map(placed),
    // "Do not use npm" is a rule, and takes back nothing that the user said.
    retractions: [],
  };
}
