import { defineModes } from '../identity/modes';
import { isFreeText } from '../identity/wording';
import { extract, type Message } from '../learning/extraction';
import { type Findings, InvalidAnswer } from '../learning/findings';
import { detectLanguage, languageOfChat } from '../learning/language';
import { ownProse } from '../learning/own-prose';
import { approvedEmbedder, learningModel, loadedTagger, type Services } from '../learning/services';
import { embedQuery } from '../memory/query';
import type { Outcome, Turn } from '../memory/session';
import { commitFact, type Comparer, type PlacedFact, placeFact, retractedFacts } from './commit-facts';
import { commitObservations, endedWishes } from './commit-observations';

export type LearnedListener = (turn: Turn, outcomes: readonly Outcome[], isFinal: boolean) => Promise<void>;

/**
 * Learns one logged turn: first what needs no model, then the rest. Each part ends with a mark in the log. It throws
 * when the model cannot be had, and the turn stays pending. Doing it twice changes nothing.
 */
export async function learnTurn(
  services: Services,
  turn: Turn,
  onLearned: LearnedListener,
  signal: AbortSignal,
): Promise<void> {
  const { knowledge, telemetry, clock, log } = services;
  const started = performance.now();
  const forgettings = await knowledge.forgettings();
  const message = await messageOf(services, turn);
  if (!message) return;
  const tagger = await loadedTagger(services);
  const settings = services.settings();
  const extraction = await extract(message, tagger, settings['learning.readWholeMessage']);
  const comparer = comparerFor(services, tagger, signal);

  /** False when what it rests on no longer stands. The turn is then still pending, and is read afresh. */
  async function commit(findings: Findings, isFinal: boolean): Promise<boolean> {
    const write = await plan(comparer, turn, admitted(findings, turn, settings['learning.approveFirst']));
    const outcomes = await knowledge.exclusively(async () => {
      if ((await knowledge.forgettings()) !== forgettings || (await services.privacy()).isPaused) return undefined;
      const written = await write();
      await knowledge.sessions.append(turn.session, {
        type: 'learned',
        turn: turn.id,
        outcomes: written,
        notes: findings.notes,
        isFinal,
      });
      return written;
    });
    for (const note of findings.notes) log(`Turn ${turn.id}: ${note}`);
    if (outcomes) await onLearned(turn, outcomes, isFinal);
    return outcomes !== undefined;
  }

  const { immediate } = extraction;
  if (turn.learned === 'nothing' && immediate.observations.length > 0 && !(await commit(immediate, false))) return;
  try {
    const findings = await extraction.withModel({ model: () => learningModel(services, signal), signal });
    if (!(await commit(findings, true))) return;
    const observations = immediate.observations.length + findings.observations.length;
    const milliseconds = Math.round(performance.now() - started);
    await telemetry.record(turn.session, clock.now(), {
      event: 'extraction',
      milliseconds,
      facts: findings.facts.length,
      observations,
    });
  } catch (error) {
    if (!(error instanceof InvalidAnswer)) throw error;
    log(`Turn ${turn.id}: ${error.message}`);
    await knowledge.sessions.append(turn.session, { type: 'invalid-answer', turn: turn.id, reason: error.message });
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
  const prose = ownProse(turn.text);
  const language = detectLanguage(prose.text) ?? languageOfChat(earlier.map(({ text }) => ownProse(text).text));
  const modes = defineModes([(await knowledge.identity.read(() => undefined)).own]);
  return {
    prose,
    isEnglish: language === 'en',
    modes: {
      chosen: turn.isModeChosen ? turn.mode : undefined,
      own: modes.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name }) => name),
    },
    followsReply: earlier.some(({ reply }) => reply),
  };
}

/** What the settings let through, and whether as sure. */
function admitted(findings: Findings, turn: Turn, approvesFirst: boolean): Findings {
  const observations = turn.isObservable ? findings.observations : [];
  if (!approvesFirst) return { ...findings, observations };
  return {
    ...findings,
    facts: findings.facts.map((fact) => ({ ...fact, isSure: false })),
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
  const placed: PlacedFact[] = [];
  for (const fact of facts) placed.push(await placeFact(comparer, fact, turn));
  const takenBack = (
    await Promise.all(retractions.map((retraction) => retractedFacts(comparer, retraction, turn)))
  ).flat();
  const retired = takenBack.filter(({ isPinned }) => !isPinned).map(({ id }) => id);
  const freeWishes = observations.filter((wish) => wish.isSure && wish.source === 'stated' && isFreeText(wish));
  const statements = [...freeWishes.map(({ value }) => value), ...retractions.map(({ gist }) => gist)];
  const ended = (await endedWishes(knowledge, statements, turn, tagger)).map(({ id }) => id);

  return async () => {
    const outcomes = await commitObservations(knowledge, observations, turn);
    for (const fact of placed) outcomes.push(...(await commitFact(knowledge, fact, turn)));
    await knowledge.facts.retire(retired, { turn: turn.id, at: turn.at });
    await knowledge.identity.observations.change((wish) =>
      ended.includes(wish.id) ? { ...wish, retiredBy: turn.id } : wish,
    );
    outcomes.push(...[...retired, ...ended].map((id): Outcome => ({ id, outcome: 'retired' })));
    return [...new Map(outcomes.map((outcome) => [outcome.id, outcome])).values()];
  };
}
