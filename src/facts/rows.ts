import type { Outcome } from '../archive/session';
import { SCOPE_NAMES } from '../base/scope-names';
import { describeDate, describeDay } from '../base/time';
import { type Retired, TAKEN_BACK, takingBackOf } from '../memory/memory';
import type { Receipt } from '../protocol/events';
import type { SuggestionRow } from '../protocol/views';
import { type Fact, groundsOf, isDoubted } from './fact';
import { endingOf } from './reach';
import { replacementQuestions, saidInRetiringTurn, successorsOf } from './successors';

export function factReceipt(fact: Fact, turn: string, logged: Outcome['outcome']): Receipt | undefined {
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
    ...(mention ? groundsOf({ mentions: [mention] }) : groundsOf(fact)),
    scope,
    isEditable: outcome !== 'retired',
    summary,
  };
}

export function retiredFacts(all: readonly Fact[], now: Date): Retired[] {
  return all.flatMap((fact) => {
    const { id, text, scope, retired, mentions } = fact;
    if (!retired) return [];
    const cause = (): string | undefined => {
      if (retired.turn === takingBackOf(mentions[0].turn)) return TAKEN_BACK;
      if (fact.until && retired.turn === endingOf(fact)) return `Its last day was ${describeDate(fact.until)}`;
      const successors = successorsOf(fact, all);
      const likely =
        successors.length > 0 ? successors : saidInRetiringTurn(fact, all).filter(({ topic }) => topic === fact.topic);
      return likely.map((other) => other.text).join(' · ') || undefined;
    };
    const reason = `retired ${describeDay(retired.at, now)}`;
    return [{ id, text, ...groundsOf(fact), scope, reason, at: retired.at, turn: retired.turn, cause }];
  });
}

/** The doubts about a replacement, then the suggestions, then what an earlier tagger should perhaps not have saved. */
export function factQuestions(all: readonly Fact[]): SuggestionRow[] {
  return [
    ...replacementQuestions(all).map(({ id, newer, older }): SuggestionRow => ({
      id,
      kind: 'replacement',
      text: `Does “${newer.text}” replace “${older.text}”?`,
      quote: '',
      scope: newer.scope,
    })),
    ...all
      .filter(({ isSuggested }) => isSuggested)
      .map((fact): SuggestionRow => ({
        id: fact.id,
        kind: 'fact',
        // In the text, so that no view can show it as the user's own.
        text: fact.proposedBy === undefined ? fact.text : `An agent proposes: ${fact.text}`,
        ...groundsOf(fact),
        scope: fact.scope,
        proposedBy: fact.proposedBy,
      })),
    ...all.filter(isDoubted).map((fact): SuggestionRow => ({
      id: fact.id,
      kind: 'doubted',
      text: fact.text,
      ...groundsOf(fact),
      scope: fact.scope,
    })),
  ];
}
