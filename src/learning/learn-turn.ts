import { IMPORT_SESSION, isResting, type Outcome, type Turn } from '../archive/session';
import type { Scope } from '../base/vocabulary';
import { planFacts } from '../facts/commit-facts';
import { type Comparer, retractedFacts } from '../facts/place-facts';
import { embedQuery } from '../facts/query';
import type { Knowledge } from '../knowledge/knowledge';
import { approvedEmbedder, learningModel, loadedTagger, type Services } from '../knowledge/services';
import { PromptTooLong } from '../models/ports';
import { commitObservations, endedWishes } from '../style/commit-observations';
import { defineModes } from '../style/modes';
import { isFreeText } from '../style/wording';
import { commitGoals } from './commit-goals';
import { extract, type Extraction, type Message } from './extraction';
import { type Findings, InvalidAnswer } from './findings';
import { detectLanguage, languageOfChat } from './language';
import { ownProse } from './own-prose';
import { joined, passagesOf } from './passages';

export type LearnedListener = (turn: Turn, outcomes: readonly Outcome[], isFinal: boolean) => Promise<void>;

/** Stands in for the model during the part of a turn that must not wait for one. */
class ModelNeeded extends Error {}

/**
 * Takes a logged turn one step on, and marks the step in the log. The first step learns what needs no model, and for
 * most turns that is all. The second learns the rest; it throws when the model cannot be had, and the turn stays
 * pending. It also does if the model's answer is unusable, which gives false. Doing a step twice changes nothing.
 */
export async function learnTurn(
  services: Services,
  turn: Turn,
  onLearned: LearnedListener,
  signal: AbortSignal,
): Promise<boolean> {
  const { knowledge, telemetry, clock } = services;
  const started = performance.now();
  const forgettings = await knowledge.forgettings();
  const message = await messageOf(services, turn);
  if (!message) return true;
  const tagger = await loadedTagger(services);
  const settings = services.settings();
  const extraction = await extract(message, tagger, settings['learning.readWholeMessage'], signal);
  const comparer = comparerFor(services, tagger, signal);
  const approvesFirst = settings['learning.approveFirst'];
  let stage = turn.learned;
  // Goals need no model, so they go with the turn's first commit.
  // What the user was working towards in another assistant's chat is long over.
  let goals = turn.learned === 'nothing' &&
    !turn.imported && { goals: extraction.goals, prose: joined(message.passages), approvesFirst };

  /** False when what it rests on no longer stands. The turn is then still pending, and is read afresh. */
  async function commit(findings: Findings, isFinal: boolean): Promise<boolean> {
    const origin = turn.imported ? { ...turn, session: IMPORT_SESSION } : turn;
    const write = await plan(comparer, origin, admitted(fitToSource(findings, turn), turn, approvesFirst));
    // An interruption leaves the search for neighbours without its embedding.
    if (findings.facts.length + findings.retractions.length > 0) signal.throwIfAborted();
    const outcomes = await knowledge.exclusively(async () => {
      if ((await knowledge.forgettings()) !== forgettings || (await services.privacy()).isPaused) return undefined;
      const logged = (await knowledge.sessions.read(turn.session)).turns.find(({ id }) => id === turn.id);
      // Another window has it, if this one lost its lease while it was asleep.
      if (logged?.learned !== stage) return undefined;
      const written = [...(await write()), ...(goals ? await commitGoals(knowledge, goals, turn) : [])].filter(
        ({ id, outcome }) => !logged.outcomes.some((earlier) => earlier.id === id && earlier.outcome === outcome),
      );
      goals = false;
      await knowledge.sessions.append(turn.session, {
        type: 'learned',
        turn: turn.id,
        outcomes: written,
        notes: findings.notes,
        isFinal,
      });
      stage = 'styles';
      return written;
    });
    for (const note of findings.notes) services.log(`Turn ${turn.id}: ${note}`);
    if (outcomes) await onLearned(turn, outcomes, isFinal);
    return outcomes !== undefined;
  }

  const { immediate } = extraction;
  let rest: Findings | undefined;
  if (turn.learned === 'nothing') {
    rest = await withoutModel(extraction, signal);
    const isMarked = !rest || immediate.observations.length > 0;
    if ((isMarked && !(await commit(immediate, false))) || !rest) return true;
  }
  try {
    rest ??= await extraction.withModel({ model: () => learningModel(services, signal), signal });
  } catch (error) {
    if (!(error instanceof InvalidAnswer || error instanceof PromptTooLong)) throw error;
    services.log(`Turn ${turn.id}: ${error.message}`);
    if (!isResting(turn))
      await knowledge.sessions.append(turn.session, { type: 'invalid-answer', turn: turn.id, reason: error.message });
    return false;
  }
  if (!(await commit(rest, true)) || turn.imported) return true;
  await telemetry.record(turn.session, clock.now(), {
    event: 'extraction',
    milliseconds: Math.round(performance.now() - started),
    facts: rest.facts.length,
    observations: immediate.observations.length + rest.observations.length,
  });
  return true;
}

/** The rest of a turn, unless it needs the model or bears on facts, which earlier turns may have yet to teach. */
async function withoutModel(extraction: Extraction, signal: AbortSignal): Promise<Findings | undefined> {
  try {
    const rest = await extraction.withModel({ model: () => Promise.reject(new ModelNeeded()), signal });
    return rest.facts.length + rest.retractions.length === 0 ? rest : undefined;
  } catch (error) {
    if (error instanceof ModelNeeded) return undefined;
    throw error;
  }
}

export function comparerFor(services: Services, tagger: Comparer['tagger'], signal: AbortSignal): Comparer {
  return {
    knowledge: services.knowledge,
    tagger,
    async query(text) {
      const catalogue = await services.ollamas.catalogue(signal).catch(() => undefined);
      return embedQuery(text, await approvedEmbedder(services, catalogue), signal).catch(() => ({ text }));
    },
  };
}

/** Reads the turn again, since part of it may have been forgotten since it was found pending. */
async function messageOf({ knowledge }: Services, { id, session }: Turn): Promise<Message | undefined> {
  const { turns } = await knowledge.sessions.read(session);
  const position = turns.findIndex((turn) => turn.id === id);
  const turn = turns[position];
  if (!turn) return undefined;
  const earlier = turns.slice(Math.max(0, position - 3), position);
  const passages = passagesOf(turn.text);
  const language =
    detectLanguage(passages[0]?.text ?? '') ?? languageOfChat(earlier.map(({ text }) => ownProse(text).text));
  const modes = defineModes([(await knowledge.identity.read(() => undefined)).own]);
  return {
    passages,
    saidAt: new Date(turn.at),
    isEnglish: language === 'en',
    modes: {
      chosen: turn.isModeChosen ? turn.mode : undefined,
      own: modes.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name }) => name),
    },
    followsReply: earlier.some(({ reply }) => reply),
  };
}

/** A file's clipped lines say nothing of how the user writes, and a project's file speaks for that project alone. */
function fitToSource(findings: Findings, { imported }: Turn): Findings {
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

/** What the settings let through, and whether as sure. */
function admitted(findings: Findings, turn: Turn, approvesFirst: boolean): Findings {
  const observations = turn.isObservable ? findings.observations : [];
  if (!approvesFirst) return { ...findings, observations };
  return {
    ...findings,
    retractions: [],
    facts: findings.facts.map((fact) => ({ ...fact, isSure: false, isLikely: false, bareValue: undefined })),
    observations: observations.filter(({ source }) => source === 'stated').map((wish) => ({ ...wish, isSure: false })),
  };
}

/** Does the slow comparing, and gives the quick writing for the caller to do under its lock. */
async function plan(
  comparer: Comparer,
  turn: Turn,
  { facts, observations, retractions }: Findings,
): Promise<() => Promise<Outcome[]>> {
  const { knowledge, tagger } = comparer;
  const commitFacts = await planFacts(comparer, facts, turn);
  const takenBack = (
    await Promise.all(retractions.map((retraction) => retractedFacts(comparer, retraction, turn)))
  ).flat();
  const retired = takenBack.filter(({ isPinned }) => !isPinned).map(({ id }) => id);
  const freeWishes = observations.filter((wish) => wish.isSure && wish.source === 'stated' && isFreeText(wish));
  const statements = [
    ...freeWishes.map(({ value }) => value),
    ...retractions.filter(({ isFaint }) => !isFaint).map(({ gist }) => gist),
  ];
  const ended = (await endedWishes(knowledge, statements, turn, tagger)).map(({ id }) => id);

  return async () => {
    const outcomes = await commitObservations(knowledge, observations, turn);
    outcomes.push(...(await commitFacts(turn)).flat());
    await knowledge.facts.retire(retired, { turn: turn.id, at: turn.at });
    await knowledge.identity.observations.change((wish) =>
      ended.includes(wish.id) ? { ...wish, retiredBy: turn.id } : wish,
    );
    outcomes.push(...(await retiredBy(knowledge, turn.id)).map((id): Outcome => ({ id, outcome: 'retired' })));
    return [...new Map(outcomes.map((outcome) => [outcome.id, outcome])).values()];
  };
}

/** Read from the store, since what an attempt before a crash retired is no longer among the turn's neighbours. */
async function retiredBy({ facts, identity }: Knowledge, turn: string): Promise<string[]> {
  const [allFacts, wishes] = await Promise.all([facts.items.all(), identity.observations.all()]);
  return [
    ...allFacts.filter(({ retired }) => retired?.turn === turn),
    ...wishes.filter((wish) => wish.retiredBy === turn),
  ].map(({ id }) => id);
}
