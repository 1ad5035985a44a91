import { z } from 'zod';
import { AGENTS } from '../base/agents';
import type { Problem } from '../base/problem';
import type { AgentRow, ConnectionPreview } from './connections';

const agent = z.enum(AGENTS);

/** From the sidebar's Agents section to its host. */
export const agentsRequestSchema = z.discriminatedUnion('step', [
  /** Asks for the view, which is then sent again after every change. */
  z.object({ step: z.literal('watch') }),
  /** With no agent, of all that are found and not connected. */
  z.object({ step: z.literal('preview'), agent: agent.optional() }),
  z.object({ step: z.literal('close-preview'), agent }),
  z.object({ step: z.literal('connect'), agent, leftOut: z.array(z.string()), getsPersonalFacts: z.boolean() }),
  z.object({ step: z.literal('disconnect'), agent }),
  z.object({ step: z.literal('stop') }),
  z.object({ step: z.literal('go-on') }),
]);
export type AgentsRequest = z.infer<typeof agentsRequestSchema>;

/** How far the reading of histories and the learning from them have come. Reading counts bytes, and learning messages. */
export type Intake =
  | { step: 'reading' | 'learning'; done: number; total: number }
  | { step: 'waiting'; problem: Problem }
  | { step: 'stopped' | 'done' };

export interface AgentsView {
  /** Those that are found or connected, with how many chats were read, and what could not be. */
  agents: (AgentRow & { chats?: number; flaws: string[] })[];
  previews: ConnectionPreview[];
}
