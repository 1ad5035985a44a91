import type { Agent } from '../base/agents';

/** What one agent was last given in this project, the newest first. */
export interface GivenRow {
  agent: Agent;
  givings: GivingRow[];
}

export interface GivingRow {
  /** "today at 14:05" */
  when: string;
  occasion: 'start' | 'prompt' | 'tool';
  /** In today's words. A passage has the chat that it is from. */
  items: { text: string; chat?: string }[];
}
