import { z } from 'zod';
import type { Problem } from '../base/problem';

/** What a webview posts. The host answers each with `settled`, and posts nothing before a `ready`. */
export const envelopeSchema = z.object({ id: z.int(), request: z.looseObject({ type: z.string() }) });

/** The request with this id is done, or was refused. */
export interface Settled {
  type: 'settled';
  id: number;
  problem?: Problem;
}

/** Sent each time that a webview's page loads. */
export const readySchema = z.object({ type: z.literal('ready') });
