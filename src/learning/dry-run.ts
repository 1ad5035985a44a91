import type { ExtractionReport } from '../app/api';
import type { Person } from '../app/person';
import { replay } from '../archive/session';
import { checkMessageSize } from '../base/limits';
import { redact } from '../base/redaction';
import { withDates } from '../facts/dates';
import { learningModel, loadedTagger } from '../knowledge/services';
import { defineModes } from '../style/modes';
import { isFreeText, labelOf } from '../style/wording';
import { extract } from './extraction';
import { type FoundObservation, InvalidAnswer, merge, noFindings } from './findings';
import { detectLanguage } from './language';
import { ownProse } from './own-prose';
import { passagesOf } from './passages';
import { forgetRequest, isOffTheRecord } from './plain-commands';
import { readMessage } from './reading';

/** What a message would teach on its own, through the same steps as a real turn. */
export async function dryRun(person: Person, message: string, signal: AbortSignal): Promise<ExtractionReport> {
  checkMessageSize(message);
  const settings = person.settings();
  const { text: redacted } = await redact(message);
  const prose = ownProse(redacted);
  const tagger = await loadedTagger(person);
  const modes = defineModes([await person.knowledge.identity.own.read()]);
  const { mode } = await readMessage(person, prose, replay('', []), { modes, triggers: person.triggers });

  let modelCalls = 0;
  let findings = noFindings();
  let goals: ExtractionReport['goals'] = [];
  if (!isOffTheRecord(prose) && !forgetRequest(message)) {
    const own = modes.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name }) => name);
    const isEnglish = (detectLanguage(prose.text) ?? 'en') === 'en';
    const extraction = await extract(
      { passages: passagesOf(redacted), saidAt: person.clock.now(), isEnglish, modes: { own }, followsReply: false },
      tagger,
      settings['learning.readWholeMessage'],
      signal,
    );
    const asked = await extraction
      .withModel({ model: () => (modelCalls++, learningModel(person, signal)), signal })
      .catch((error: unknown) => {
        if (error instanceof InvalidAnswer) return { notes: [error.message] };
        throw error;
      });
    ({ goals } = extraction);
    findings = merge(extraction.immediate, asked);
  }
  for (const note of findings.notes) person.log(note);

  const observations = settings['identity.enabled'] ? findings.observations : [];
  const textOf = (observation: FoundObservation): string =>
    isFreeText(observation) ? observation.value : labelOf(observation);
  return {
    mode,
    facts: findings.facts
      .filter(({ isSure }) => isSure)
      .map(({ text, quote, scope, topic }) => ({ text: withDates(text, person.clock.now()), quote, scope, topic })),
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
    suggestions: [...findings.facts, ...observations.map((found) => ({ ...found, text: textOf(found) }))]
      .filter(({ isSure }) => !isSure)
      .map(({ text, quote }) => ({ text, quote })),
    goals,
    modelCalls,
  };
}
