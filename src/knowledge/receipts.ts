import type { Outcome } from '../archive/session';
import { SCOPE_NAMES } from '../base/scope-names';
import { type Fact, quoteOf } from '../facts/fact';
import type { Goal } from '../goals/goal';
import type { Receipt } from '../protocol/events';
import type { Observation } from '../style/observation';
import { describeTrait } from '../style/versions';
import { isFreeText } from '../style/wording';
import type { Services } from './services';

/** The receipts for what a turn did, leaving out whatever has been undone or forgotten since. */
export async function receiptsOf(services: Services, turn: string, outcomes: readonly Outcome[]): Promise<Receipt[]> {
  if (outcomes.length === 0) return [];
  const { facts, identity, agenda } = services.knowledge;
  const showsInferred = services.settings()['identity.showObservations'];
  const receipts: (Receipt | undefined)[] = [];
  for (const { id, outcome } of outcomes) {
    const fact = await facts.items.find(id);
    const observation = fact ? undefined : await identity.observations.find(id);
    const goal = (fact ?? observation) ? undefined : await agenda.items.find(id);
    if (goal) receipts.push(goalReceipt(goal, turn, outcome));
    if (fact) receipts.push(factReceipt(fact, turn, outcome));
    if (observation && (showsInferred || observation.source === 'stated'))
      receipts.push(observationReceipt(observation, turn, outcome));
  }
  return receipts.filter((receipt) => receipt !== undefined);
}

function factReceipt(fact: Fact, turn: string, logged: Outcome['outcome']): Receipt | undefined {
  const mention = fact.mentions.find((candidate) => candidate.turn === turn);
  if (logged === 'retired' ? fact.retired?.turn !== turn : !mention) return undefined;
  const outcome = logged === 'suggested' && !fact.isSuggested ? 'saved' : logged;
  const where = SCOPE_NAMES[fact.scope];
  const lead = {
    saved: `Remembered ${where}`,
    strengthened: `Already remembered ${where}`,
    retired: 'No longer true',
    suggested: `Remember ${where}?`,
  };
  const { id, text, scope } = fact;
  const summary = `${lead[outcome]}${outcome === 'suggested' ? '' : ':'} ${text}`;
  return {
    id,
    turn,
    kind: 'fact',
    outcome,
    text,
    quote: mention?.quote ?? quoteOf(fact),
    scope,
    isEditable: outcome !== 'retired',
    summary,
  };
}

function goalReceipt(goal: Goal, turn: string, logged: Outcome['outcome']): Receipt | undefined {
  const { id, text, quote, scope, priority, nextAction } = goal;
  if (logged === 'retired' && (goal.dropped ?? goal.done)?.turn !== turn) return undefined;
  const outcome = logged === 'suggested' && !goal.isSuggested ? 'saved' : logged;
  const details = [priority !== 'normal' && `${priority} priority`, nextAction && `next: ${nextAction}`].filter(
    Boolean,
  );
  const lead = outcome === 'suggested' ? 'Put on the agenda?' : `On the agenda ${SCOPE_NAMES[scope]}:`;
  const summary =
    outcome === 'retired'
      ? `Goal ${goal.dropped ? 'dropped' : 'done'}: ${text}`
      : [`${lead} ${text}`, ...details].join(' · ');
  return { id, turn, kind: 'goal', outcome, text, quote, scope, isEditable: outcome !== 'retired', summary };
}

function observationReceipt(observation: Observation, turn: string, logged: Outcome['outcome']): Receipt | undefined {
  if (logged === 'retired' && observation.retiredBy !== turn) return undefined;
  const outcome = logged === 'suggested' && !observation.isSuggested ? 'saved' : logged;
  const { id, quote, scope, source, trait, value, mode } = observation;
  const text = describeTrait(observation);
  const where = SCOPE_NAMES[scope];
  const lead =
    source === 'inferred'
      ? 'Noticed:'
      : outcome === 'retired'
        ? 'Wish withdrawn:'
        : outcome === 'suggested'
          ? `Keep as a wish ${where}?`
          : `Wish noted ${where}:`;
  const isEditable = isFreeText(observation) && outcome !== 'retired';
  return {
    id,
    turn,
    kind: source === 'stated' ? 'wish' : 'inferred',
    outcome,
    text,
    quote,
    scope,
    isEditable,
    preference: { trait, value, source, mode },
    summary: `${lead} ${text}`,
  };
}
