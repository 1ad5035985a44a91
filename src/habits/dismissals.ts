import { join } from 'node:path';
import { z } from 'zod';
import { StoredFile } from '../storage/stored-file';

/** Each dismissed habit, as the marks of the times that it was said. It has no words that a forgetting would have to reach. */
export const dismissedSchema = z.array(z.array(z.string()));
export type Dismissed = z.infer<typeof dismissedSchema>;

const fileSchema = z.object({ version: z.literal(1), dismissed: dismissedSchema });

/** The habits of one project that the user does not want as rules. */
export class Dismissals {
  readonly file: StoredFile<z.infer<typeof fileSchema>>;

  constructor(userFolder: string) {
    this.file = new StoredFile(join(userFolder, 'habits.json'), {
      schema: fileSchema,
      empty: { version: 1, dismissed: [] },
    });
  }

  async read(): Promise<Dismissed> {
    return (await this.file.read()).dismissed;
  }

  /** A habit that is dismissed already gains the marks that it lacks. With `onlyIfKnown`, no other is added. */
  async add(marks: readonly string[], { onlyIfKnown = false } = {}): Promise<void> {
    await this.file.update((file) => {
      const known = file.dismissed.find((one) => isSameHabit(one, marks));
      const all = [...new Set([...(known ?? []), ...marks])];
      if (known ? all.length === known.length : onlyIfKnown) return file;
      return { ...file, dismissed: [...file.dismissed.filter((one) => one !== known), all] };
    });
  }

  async remove(marks: readonly string[]): Promise<void> {
    await this.file.update((file) => ({
      ...file,
      dismissed: file.dismissed.filter((one) => !isSameHabit(one, marks)),
    }));
  }
}

/** Groups shift as they grow, and one message that has changed sides must not take a whole habit along. */
export function isSameHabit(dismissed: readonly string[], marks: readonly string[]): boolean {
  const known = new Set(dismissed);
  const turnsOf = (some: readonly string[]): number => new Set(some.map((mark) => mark.split(' ')[0])).size;
  const shared = turnsOf(marks.filter((mark) => known.has(mark)));
  return shared >= Math.max(2, Math.min(turnsOf(dismissed), turnsOf(marks)) / 4);
}
