import { isAbsolute } from 'node:path';
import type { Agent } from '../base/agents';

/** What an agent tells its hook. */
export interface HookEvent {
  /** The agent's name for it, which the answer repeats. */
  name: string;
  /** After a `compaction`, the agent no longer has what it was given. */
  kind: 'start' | 'resume' | 'prompt' | 'compaction';
  chat: string;
  cwd: string;
  prompt: string;
  /** As far as the event shows. */
  agent: Agent;
}

const KINDS = new Map<string, HookEvent['kind']>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['BeforeAgent', 'prompt'],
  ['PreCompact', 'compaction'],
  ['PostCompact', 'compaction'],
  ['PreCompress', 'compaction'],
]);

/** Nothing for what is no event, or none that Sunwell answers. */
export function parseEvent(input: string): HookEvent | undefined {
  const fields = JSON.parse(input.trim()) as Record<string, unknown> | null;
  // Copilot has written its fields both ways.
  const field = (...names: string[]): string =>
    names.map((name) => fields?.[name]).find((value) => typeof value === 'string') ?? '';
  const name = field('hook_event_name', 'hookEventName');
  const kind = KINDS.get(name);
  const cwd = fields?.cwd === undefined ? process.cwd() : field('cwd');
  if (!kind || !isAbsolute(cwd)) return undefined;
  // Gemini sends this before every request, also when it then compresses nothing.
  if (name === 'PreCompress' && field('trigger') !== 'manual') return undefined;
  const transcript = field('transcript_path');
  return {
    name,
    kind: kind === 'start' && ['resume', 'fork'].includes(field('source')) ? 'resume' : kind,
    // With nothing to know it by, each event is a chat of its own.
    chat: field('session_id', 'sessionId') || transcript || `${process.pid} ${Date.now()}`,
    cwd,
    prompt: field('prompt'),
    agent: senderOf(name, transcript.replaceAll('\\', '/'), field),
  };
}

function senderOf(name: string, transcript: string, field: (name: string) => string): Agent {
  if (name === 'BeforeAgent' || name === 'PreCompress' || /\/chats\/session-[^/]*$/.test(transcript)) return 'gemini';
  if (/\/rollout-[^/]*$/.test(transcript) || field('turn_id')) return 'codex';
  const isCopilot = field('hookEventName') || field('source') === 'new' || /\/github\.copilot-chat\//i.test(transcript);
  return isCopilot ? 'copilot' : 'claude-code';
}

export function answerTo({ name }: HookEvent, context: string): string {
  return context && `${JSON.stringify({ hookSpecificOutput: { hookEventName: name, additionalContext: context } })}\n`;
}
