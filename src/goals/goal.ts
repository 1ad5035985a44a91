import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { terms } from '../base/terms';
import { DAY, oldestFirst } from '../base/time';
import { momentFields, prioritySchema } from '../base/vocabulary';
import type { Scoped } from '../storage/scoped-items';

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
export function statusOf(goal: StoredGoal, now: Date): 'active' | 'stale' | 'done' {
  if (goal.done) return 'done';
  return now.getTime() > staleFromMs(goal) ? 'stale' : 'active';
}

export function staleFromMs({ touched }: StoredGoal): number {
  return Date.parse(touched.at) + STALE_AFTER_MS;
}

export function addsNothingTo(known: string, text: string): boolean {
  return terms(text).every((term) => terms(known).includes(term));
}

/** The goal as it was before it was dropped. */
export function undropped(goal: StoredGoal): StoredGoal {
  return { ...goal, dropped: undefined, done: goal.done?.turn === goal.dropped?.turn ? undefined : goal.done };
}

/** The agenda: active before stale before done, then by priority, then the last to come up first. */
export function byUrgency(goals: readonly Goal[], now: Date): Goal[] {
  const rank = (goal: Goal): number =>
    ['active', 'stale', 'done'].indexOf(statusOf(goal, now)) * 10 +
    (goal.done ? 0 : prioritySchema.options.indexOf(goal.priority));
  return goals.toSorted((a, b) => rank(a) - rank(b) || oldestFirst(b.touched, a.touched));
}
