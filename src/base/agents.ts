/** The other assistants that Sunwell can be connected to, by the names that the command line takes. */
export const AGENTS = ['claude-code', 'codex', 'gemini', 'copilot'] as const;
export type Agent = (typeof AGENTS)[number];

/** Also the source of what was said to each. */
export const AGENT_TITLES: Record<Agent, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  copilot: 'Copilot Chat',
};

/** Names the folder to which a window's chats belong. */
export const WINDOW_FILE = 'workspace.json';
