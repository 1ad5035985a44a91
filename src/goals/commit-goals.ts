import { type Origin, type Outcome, retirement } from '../archive/session';
import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { isBefore, momentOf } from '../base/time';
import { addsNothingTo } from '../goals/goal';
import type { Agenda } from './agenda';
import { type FoundGoal, isSameGoal, newsOf } from './finding';

export interface GoalFindings {
  goals: readonly FoundGoal[];
  /** The user's own prose, without quotations. */
  said: string;
  /** New goals go to the inbox, and none is completed unasked. */
  approvesFirst?: boolean;
}

/** Adds the goals that a message sets, and keeps fresh or completes those that it speaks of. */
export async function commitGoals(
  agenda: Agenda,
  { goals, said, approvesFirst }: GoalFindings,
  origin: Origin,
): Promise<Outcome[]> {
  const { id: turn, session } = origin;
  const occasion = { turn, session, ...momentOf(origin) };
  const outcomes: Outcome[] = [];
  const open = (await agenda.all()).filter(
    ({ done, set }) => (!done || done.turn === turn) && set.turn !== turn && isBefore(set, origin),
  );
  const spokenOf = open.flatMap((goal) => {
    const news = goal.isSuggested ? undefined : newsOf(goal.text, said, new Date(origin.at));
    return news ? [{ goal, ...news }] : [];
  });
  // Where the words fit two goals, only the user knows which is meant.
  const isClear = spokenOf.length === 1 && !approvesFirst;
  for (const { goal, isDone, nextAction } of spokenOf) {
    const change = isDone ? { done: occasion } : nextAction && { nextAction };
    await agenda.touch(goal.id, occasion, (isClear && change) || {});
    if (isClear && isDone) outcomes.push(retirement(goal.id));
  }
  const resembled = (text: string): string[] =>
    open.map((goal) => goal.text).filter((known) => isSameGoal(known, text));
  const fresh = goals
    // One that resembles a goal and adds nothing to it is a repeat. If it adds something, the inbox asks.
    .filter(({ text }) => !resembled(text).some((known) => addsNothingTo(known, text)))
    .slice(0, Math.max(0, LIMITS.openGoals - (await agenda.all()).filter(({ done }) => !done).length))
    .map((goal) => ({
      ...goal,
      id: derivedId(turn, 'goal', goal.quote),
      set: occasion,
      touched: occasion,
      isSuggested: approvesFirst || resembled(goal.text).length > 0 || undefined,
    }));
  await agenda.add('workspace', fresh);
  // Not only the new ones: an attempt before a crash may have stored some, and given no receipt.
  const added = (await agenda.all()).filter(({ set }) => set.turn === turn);
  return [
    ...outcomes,
    ...added.map(({ id, isSuggested }): Outcome => ({ id, outcome: isSuggested ? 'suggested' : 'saved' })),
  ];
}
