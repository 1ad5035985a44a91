import { join } from 'node:path';
import { z } from 'zod';
import { stampOf } from '../storage/files';
import { StoredFile } from '../storage/stored-file';

export interface Privacy {
  isPaused: boolean;
  /** The destinations that may receive what was learned. */
  consents: readonly string[];
  /** When learning was paused, so that what was said to an agent then is not read later. The last may have no end. */
  pauses?: readonly { from: string; to?: string }[];
  /** When everything was last erased. No history is read from before that. */
  erasedAt?: string;
}

const privacySchema = z.object({
  version: z.literal(1),
  isPaused: z.boolean(),
  consents: z.array(z.string()),
  pauses: z.array(z.object({ from: z.iso.datetime(), to: z.iso.datetime().optional() })).optional(),
  erasedAt: z.iso.datetime().optional(),
});

/** One person's pause and consents, shared by all windows. */
export class PrivacyStore {
  readonly file: StoredFile<z.infer<typeof privacySchema>>;

  constructor(folder: string) {
    this.file = new StoredFile(join(folder, 'privacy.json'), {
      schema: privacySchema,
      empty: { version: 1, isPaused: false, consents: [] },
    });
  }

  /** Settings that cannot be read mean paused, with no consent. */
  read(): Promise<Privacy> {
    return this.file.read().catch(() => ({ isPaused: true, consents: [] }));
  }

  async setPaused(isPaused: boolean, now: Date): Promise<void> {
    const at = now.toISOString();
    // A pause that was set by hand, or by 0.1.0, has only the file's time for its start.
    const writtenAt = new Date((await stampOf(this.file.path))?.modifiedMs ?? now).toISOString();
    await this.file.update((privacy) => {
      if (privacy.isPaused === isPaused) return privacy;
      const { pauses = [] } = privacy;
      const from = isPaused ? at : (pauses.find(({ to }) => !to)?.from ?? writtenAt);
      return {
        ...privacy,
        isPaused,
        pauses: [...pauses.filter(({ to }) => to), isPaused ? { from } : { from, to: at }],
      };
    });
  }

  async setConsent(destination: string, isGiven: boolean): Promise<void> {
    await this.file.update((privacy) => ({
      ...privacy,
      consents: [...privacy.consents.filter((other) => other !== destination), ...(isGiven ? [destination] : [])],
    }));
  }
}
