import type { Outcome } from '../archive/session';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { SCOPE_NAMES } from '../base/scope-names';
import { describeDay, latestOf, type Moment } from '../base/time';
import { Memories } from '../memory/memories';
import { type Editing, type Erasure, type Memory, type Retired, stateOf, type TakenBack } from '../memory/memory';
import { isFrom } from '../memory/phrase-finder';
import type { Receipt } from '../protocol/events';
import type { ScopeFolders } from '../storage/scoped-items';
import { type Goal, goalSchema, type Occasion, type StoredGoal, undropped } from './goal';

/** What the user is working towards, across chats. */
export class Agenda extends Memories<StoredGoal> {
  static readonly schema = goalSchema;

  constructor(folders: ScopeFolders) {
    super(folders, 'agenda.json', goalSchema);
  }

  describe({ id, scope, text, quote, set, touched, nextAction, isSuggested }: Goal): Memory {
    return {
      id,
      scope,
      kind: 'goal',
      text,
      state: stateOf(undefined, isSuggested),
      statements: [text],
      sources: [{ turn: set.turn, quote }],
      details: nextAction ? [{ turn: touched.turn, quote: nextAction }] : [],
      isAsSaid: () => isFrom(quote, text),
      trace: text,
    };
  }

  receipt(goal: Goal, turn: string, logged: Outcome['outcome']): Receipt | undefined {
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

  async retired(now: Date): Promise<Retired[]> {
    return (await this.all()).flatMap(({ id, text, quote, scope, dropped }) => {
      if (!dropped) return [];
      const reason = `goal, dropped ${describeDay(dropped.at, now)}`;
      return [{ id, text, quote, scope, reason, at: dropped.at, turn: dropped.turn, cause: () => 'You dropped it' }];
    });
  }

  editing({ text }: Goal): Editing<StoredGoal> {
    return { text, fields: (text) => ({ text }) };
  }

  purged(goal: StoredGoal, erasure: Erasure): StoredGoal | undefined {
    if (erasure.names(goal.text)) return undefined;
    // The turn that last touched a goal may be where its next action came from.
    const isTainted = erasure.names(goal.nextAction ?? '') || erasure.takes(goal.touched.turn);
    const quote = erasure.quote({ ...goal.set, quote: goal.quote }, goal.text);
    return { ...goal, quote, nextAction: isTainted ? undefined : goal.nextAction };
  }

  /** Notes that a goal came up, along with any change to it. */
  touch(id: string, occasion: Occasion, change: Partial<StoredGoal> = {}): Promise<void> {
    return this.changeOne(id, (goal) => ({ ...goal, ...change, touched: latestOf(goal.touched, [occasion]) }));
  }

  drop(id: string, dropped: Occasion): Promise<void> {
    return this.changeOne(id, (goal) => ({ ...goal, dropped, done: goal.done ?? dropped, touched: dropped }));
  }

  undo({ id }: StoredGoal, turn: string): Promise<void> {
    return this.changeOne(id, (goal) => {
      if (goal.dropped?.turn === turn) return undropped(goal);
      if (goal.done?.turn === turn) return { ...goal, done: undefined };
      return goal.set.turn === turn ? undefined : goal;
    });
  }

  async takeBack(turn: string, retirement: Pick<Occasion, 'turn' | 'at'>): Promise<TakenBack> {
    const remarks: string[] = [];
    for (const { id, text, set, done, dropped: earlier } of await this.all()) {
      const isTaught = set.turn === turn && !earlier;
      if (!isTaught && done?.turn !== turn) continue;
      const dropped = { ...set, ...retirement };
      await this.changeOne(id, (goal) => {
        if (!isTaught) return { ...goal, done: undefined };
        return goal.isSuggested ? undefined : { ...goal, dropped, done: goal.done ?? dropped };
      });
      remarks.push(`${isTaught ? 'Off the agenda' : 'Back on the agenda'}: ${text}`);
    }
    return { retired: [], remarks };
  }

  override accept({ id, touched }: StoredGoal, now: Date): Promise<void> {
    return this.touch(id, { ...touched, at: now.toISOString() }, { isSuggested: undefined });
  }

  override pin(): never {
    throw refusal('A goal cannot be pinned. Give it a high priority instead.');
  }

  protected holds({ isSuggested, dropped }: StoredGoal): boolean {
    return !isSuggested && !dropped;
  }

  protected momentOf({ touched }: StoredGoal): Moment {
    return touched;
  }

  protected override withinLimit(goals: StoredGoal[]): StoredGoal[] {
    if (goals.filter(({ done }) => !done).length > LIMITS.openGoals) {
      throw refusal(`The agenda holds at most ${LIMITS.openGoals} open goals. Complete or drop some first.`);
    }
    return goals;
  }
}
