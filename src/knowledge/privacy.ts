import { join } from 'node:path';
import { z } from 'zod';
import { StoredFile } from '../storage/stored-file';

export interface Privacy {
  isPaused: boolean;
  /** The destinations that may receive what was learned. */
  consents: readonly string[];
}

const privacySchema = z.object({ version: z.literal(1), isPaused: z.boolean(), consents: z.array(z.string()) });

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

  async setPaused(isPaused: boolean): Promise<void> {
    await this.file.update((privacy) => ({ ...privacy, isPaused }));
  }

  async setConsent(destination: string, isGiven: boolean): Promise<void> {
    await this.file.update((privacy) => ({
      ...privacy,
      consents: [...privacy.consents.filter((other) => other !== destination), ...(isGiven ? [destination] : [])],
    }));
  }
}
