import type { Gift } from '../agents/given';
import type { HookEvent } from './event';
import type { Flags } from './flags';

/** What the hook's small bundle asks of the large one, in its own process or in the resident. */
export interface Request {
  storage: string;
  flags: Flags;
  event: HookEvent;
}

export interface Answer {
  /** Empty if there is nothing to say. */
  context: string;
  gifts: Gift[];
  /** The user's. */
  folders: Record<'global' | 'workspace', string>;
  /** Whether the archive is so large that a resident is worth its memory. */
  isLarge: boolean;
  /** When the agent was connected, if it is. */
  connectedAt?: string;
}
