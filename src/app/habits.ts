import { acceptHabit } from '../habits/accepting';
import { markOf } from '../habits/sayings';
import type { HabitAction } from '../protocol/actions';
import type { CommandResult } from '../protocol/events';
import type { HabitsView } from '../protocol/habits';
import { line } from '../protocol/lines';
import type { Access } from './access';
import type { Person } from './person';

export interface Habits {
  /** This project's habits, as far as its chats have been read. The rest are read in the background, with a change after each step. */
  habits(): Promise<HabitsView>;
  /** Reads all chats for habits now. What keeps it from that is in the view. */
  readHabits(onProgress?: (done: number, total: number) => void): Promise<void>;
}

export function createHabits({ person }: Access): Habits {
  return {
    habits: async () => (await person()).habits.view(),
    readHabits: async (onProgress) => (await person()).habits.catchUp(onProgress),
  };
}

export async function answerHabit(person: Person, action: HabitAction): Promise<CommandResult> {
  const { habits } = person;
  if (action.answer === 'accept')
    return { lines: [], receipts: await acceptHabit(person, () => habits.find(action.habit), action.text) };
  const { text, sayings } = await habits.find(action.habit);
  const marks = sayings.map(markOf);
  await (action.answer === 'dismiss' ? habits.dismissals.add(marks) : habits.dismissals.remove(marks));
  return { lines: [line(`${action.answer === 'dismiss' ? 'Dismissed' : 'Proposed again'}: ${text}`)] };
}
