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

/** Throws for what is no event, or none that Sunwell answers. */
export function parseEvent(input: string): HookEvent {
  const fields = fieldsIn(input);
  // Copilot has written its fields both ways.
  const field = (...names: string[]): string =>
    names.map((name) => fields?.[name]).find((value) => typeof value === 'string') ?? '';
  const name = field('hook_event_name', 'hookEventName');
  const kind = KINDS.get(name);
  const cwd = fields?.cwd === undefined ? process.cwd() : field('cwd');
  if (!kind) throw new Error(`The event's hook_event_name must be one of ${[...KINDS.keys()].join(', ')}.`);
  if (!isAbsolute(cwd)) throw new Error("The event's cwd must be a full path.");
  // Gemini sends this before every request, also when it then compresses nothing.
  if (name === 'PreCompress' && field('trigger') !== 'manual')
    throw new Error('Nothing is known to have been compressed.');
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

/** The parser's own message would quote the prompt. */
function fieldsIn(input: string): Record<string, unknown> | null {
  try {
    return JSON.parse(input.trim()) as Record<string, unknown> | null;
  } catch {
    throw new Error('The input is not JSON.');
  }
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
