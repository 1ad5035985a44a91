import { replay } from '../archive/session';
import { checkMessageSize } from '../base/limits';
import { redact } from '../base/redaction';
import type { Mode } from '../base/vocabulary';
import { withDates } from '../facts/dates';
import { learningModel } from '../knowledge/models';
import type { Services } from '../knowledge/services';
import { defineModes } from '../style/modes';
import type { FoundObservation } from '../style/observation';
import { isFreeText, labelOf } from '../style/wording';
import { InvalidAnswer, merge } from './findings';
import { firstLook } from './first-look';
import { ownProse } from '../archive/own-prose';
import { forgetRequest, isOffTheRecord } from './plain-commands';
import { read } from './reading';

export interface ExtractionReport {
  mode: Mode;
  facts: { text: string; quote: string; scope: string; topic: string }[];
  observations: { text: string; trait: string; value: string; source: string; quote: string; mode: Mode }[];
  suggestions: { text: string; quote: string }[];
  goals: { text: string; quote: string; priority: string; nextAction?: string }[];
  modelCalls: number;
}

/** What a message would teach on its own: the reading of a real turn, without the commit. */
export async function dryRun(services: Services, message: string, signal: AbortSignal): Promise<ExtractionReport> {
  checkMessageSize(message);
  const { text } = await redact(message);
  const prose = ownProse(text);
  const now = services.clock.now();
  const said = {
    text: isOffTheRecord(prose) || forgetRequest(message) ? '' : text,
    at: now.toISOString(),
    mode: 'general',
    isModeChosen: false,
    isObservable: services.settings()['identity.enabled'],
  };
  const { immediate, rest } = await read(services, said, [], signal);
  const modes = defineModes([await services.knowledge.identity.own.read()]);
  const { mode } = await firstLook(services, prose, replay('', []), { modes, triggers: services.triggers });
  let modelCalls = 0;
  const asked = await rest?.({ model: () => (modelCalls++, learningModel(services, signal)), signal }).catch(
    (error: unknown) => {
      if (error instanceof InvalidAnswer) return { notes: [error.message] };
      throw error;
    },
  );
  const { facts, observations, notes } = merge(immediate, asked ?? {});
  for (const note of notes) services.log(note);

  const textOf = (observation: FoundObservation): string =>
    isFreeText(observation) ? observation.value : labelOf(observation);
  return {
    mode,
    facts: facts
      .filter(({ isSure }) => isSure)
      .map(({ text, quote, scope, topic }) => ({ text: withDates(text, now), quote, scope, topic })),
    observations: observations
      .filter(({ isSure }) => isSure)
      .map((found) => ({
        text: textOf(found),
        trait: found.trait,
        value: found.value,
        source: found.source,
        quote: found.quote,
        mode: found.mode,
      })),
    suggestions: [...facts, ...observations.map((found) => ({ ...found, text: textOf(found) }))]
      .filter(({ isSure }) => !isSure)
      .map(({ text, quote }) => ({ text, quote })),
    goals: [...(immediate.aims?.goals ?? [])],
    modelCalls,
  };
}
