import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { refusal, SunwellError } from '../base/problem';
import { readText, writeText } from '../storage/files';
import { withLock } from '../storage/locks';
import { StoredFile } from '../storage/stored-file';
import { DEFAULT_SOUL, DEFAULT_SOUL_TEXT, parseSoul, type Soul } from './soul';

const verdictSchema = z.object({
  version: z.literal(1),
  /** Of the content that the user last saw and answered for. */
  fingerprint: z.string().optional(),
  isApproved: z.boolean(),
});

export interface WorkspaceSoul {
  path: string;
  soul: Soul;
  fingerprint: string;
  /** An approval is for one content, so any edit asks again. */
  status: 'approved' | 'declined' | 'unanswered';
}

export function ownSoulPath(storage: string): string {
  return join(storage, 'SOUL.md');
}

/** Finds the soul in force: an approved one of the workspace, else the user's own, else the default. Read at each use. */
export class SoulFiles {
  private readonly verdict: StoredFile<z.infer<typeof verdictSchema>>;

  /** `readProjectFile` gives nothing where there is no such file, or the workspace is not trusted. */
  constructor(
    private readonly storage: string,
    workspaceStorage: string,
    private readonly readProjectFile: (name: string) => Promise<{ path: string; text: string } | undefined>,
  ) {
    const empty = { version: 1, isApproved: false } as const;
    this.verdict = new StoredFile(join(workspaceStorage, 'soul.json'), { schema: verdictSchema, empty });
  }

  /** What cannot be read is reported, and the next in line serves. */
  async inForce(warn: (error: unknown) => void = () => undefined): Promise<Soul> {
    const offered = await this.ofWorkspace().catch(warn);
    if (offered?.status === 'approved') return offered.soul;
    if (offered?.status === 'unanswered') warn(awaitsApproval());
    return (await this.own().catch(warn)) ?? DEFAULT_SOUL;
  }

  async own(): Promise<Soul | undefined> {
    return parseSoul((await readText(ownSoulPath(this.storage), LIMITS.soulBytes)) ?? '');
  }

  /** The user's file as it is written, or the default from which it would start. */
  async ownText(): Promise<string> {
    const text = await readText(ownSoulPath(this.storage), LIMITS.soulBytes);
    return text?.trim() ? text : DEFAULT_SOUL_TEXT;
  }

  /** Only for a change that the user has seen and accepted. */
  replaceOwn(before: string, after: string): Promise<void> {
    const path = ownSoulPath(this.storage);
    return withLock(path, async () => {
      if ((await this.ownText()) !== before) throw refusal('SOUL.md has just been edited, so it is left as it is.');
      await writeText(path, after);
    });
  }

  async ofWorkspace(): Promise<WorkspaceSoul | undefined> {
    const file = await this.readProjectFile('SOUL.md');
    const soul = file && parseSoul(file.text);
    if (!soul) return undefined;
    const fingerprint = createHash('sha256').update(JSON.stringify(soul)).digest('hex').slice(0, 32);
    const verdict = await this.verdict.read();
    const status = verdict.fingerprint !== fingerprint ? 'unanswered' : verdict.isApproved ? 'approved' : 'declined';
    return { path: file.path, soul, fingerprint, status };
  }

  async answer({ fingerprint }: WorkspaceSoul, isApproved: boolean): Promise<void> {
    await this.verdict.update(() => ({ version: 1, fingerprint, isApproved }));
  }
}

function awaitsApproval(): SunwellError {
  return new SunwellError({
    kind: 'consent',
    message: 'This project has a SOUL.md that is new or has changed. It is not used until you approve it with /soul.',
    fix: { kind: 'command', label: 'Review SOUL.md', command: '/soul' },
  });
}
