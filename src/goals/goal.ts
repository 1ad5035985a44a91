import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { terms } from '../base/terms';
import { DAY, latestOf, oldestFirst } from '../base/time';
import { momentFields, prioritySchema, type Scope } from '../base/vocabulary';
import { type Scoped, ScopedItems, type ScopeFolders } from '../storage/scoped-items';

const occasionSchema = z.object({ turn: z.string(), session: z.string(), ...momentFields });
export type Occasion = z.infer<typeof occasionSchema>;

const textSchema = z.string().min(1).max(LIMITS.factCharacters);

export const goalSchema = z.object({
  id: z.string(),
  text: textSchema,
  quote: z.string(),
  priority: prioritySchema,
  nextAction: textSchema.optional(),
  set: occasionSchema,
  /** When it last came up. */
  touched: occasionSchema,
  done: occasionSchema.optional(),
  /** A dropped goal also counts as `done`, and is only listed among what is retired. */
  dropped: occasionSchema.optional(),
  isSuggested: z.boolean().optional(),
});
export type StoredGoal = z.infer<typeof goalSchema>;
export type Goal = Scoped<StoredGoal>;

const STALE_AFTER_MS = 3 * DAY;

/** A stale goal is in no prompt, and is active again as soon as it comes up. */
export function statusOf({ done, touched }: StoredGoal, now: Date): 'active' | 'stale' | 'done' {
  if (done) return 'done';
  return now.getTime() - Date.parse(touched.at) > STALE_AFTER_MS ? 'stale' : 'active';
}

export function addsNothingTo(known: string, text: string): boolean {
  return terms(text).every((term) => terms(known).includes(term));
}

/** The goal as it was before it was dropped. */
export function undropped(goal: StoredGoal): StoredGoal {
  return { ...goal, dropped: undefined, done: goal.done?.turn === goal.dropped?.turn ? undefined : goal.done };
}

/** What the user is working towards, across chats. */
export class Agenda {
  readonly items: ScopedItems<StoredGoal>;

  constructor(folders: ScopeFolders) {
    this.items = new ScopedItems(folders, 'agenda.json', goalSchema);
  }

  /** Active before stale before done, then by priority, then the last to come up first. */
  async ordered(now: Date): Promise<Goal[]> {
    const rank = (goal: Goal): number =>
      ['active', 'stale', 'done'].indexOf(statusOf(goal, now)) * 10 +
      (goal.done ? 0 : prioritySchema.options.indexOf(goal.priority));
    return (await this.items.all())
      .filter(({ isSuggested, dropped }) => !isSuggested && !dropped)
      .sort((a, b) => rank(a) - rank(b) || oldestFirst(b.touched, a.touched));
  }

  add(scope: Scope, goals: readonly StoredGoal[]): Promise<StoredGoal[]> {
    return this.items.add(scope, goals, withinLimits);
  }

  move(id: string, scope: Scope): Promise<void> {
    return this.items.move(id, scope, withinLimits);
  }

  /** Notes that a goal came up, along with any change to it. */
  touch(id: string, occasion: Occasion, change: Partial<StoredGoal> = {}): Promise<void> {
    return this.items.changeOne(id, (goal) => ({
      ...goal,
      ...change,
      touched: latestOf(goal.touched, [occasion]),
    }));
  }
}

function withinLimits(goals: StoredGoal[]): StoredGoal[] {
  if (goals.filter(({ done }) => !done).length > LIMITS.openGoals) {
    throw refusal(`The agenda holds at most ${LIMITS.openGoals} open goals. Complete or drop some first.`);
  }
  return goals;
}
