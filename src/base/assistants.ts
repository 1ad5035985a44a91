/** VS Code does not say which model or extension calls a tool, so all callers of one kind are one destination. */
export const TOOL_CALLERS = 'Agent tools in VS Code';
export const MCP_CALLERS = 'MCP clients in VS Code';

export const IDENTITY_TOOL = 'sunwell_identity';
export const RECALL_TOOL = 'sunwell_recall';
export const SEARCH_TOOL = 'sunwell_search';
export const BRIEF_TOOL = 'sunwell_brief';
export const PROPOSAL_TOOL = 'sunwell_propose_memory';

/** What the extension tells the `sunwell mcp` that it offers to VS Code, and which nobody started by hand. */
export const NEEDS_CONSENT_VARIABLE = 'SUNWELL_MCP_NEEDS_CONSENT';
/**
 * Names a workspace that `--workspace` cannot: a remote one, or with `NO_WORKSPACE`, a window with no folder. The URI of
 * a window of several folders is followed by theirs, with spaces between.
 */
export const WORKSPACE_VARIABLE = 'SUNWELL_WORKSPACE_URI';
export const NO_WORKSPACE = 'none';

/** What consent lets a destination have, for the question that asks for it and for the sidebar. */
export function receivedBy(destination: string): string {
  const asked =
    'your guide, rules and open goals, and the facts and passages of this project’s chats that match what an agent asks. They go on to that agent’s model';
  if (destination === TOOL_CALLERS) return `Receives ${asked}.`;
  if (destination === MCP_CALLERS) return `Receives ${asked}. May propose memories for your inbox.`;
  const told =
    'Receives your guide, recalled facts and passages, goals, exemplars and earlier turns when it answers, and may read the project’s files';
  return destination.startsWith('Ollama ')
    ? `${told}. Receives your messages and facts if it learns or embeds.`
    : `${told}.`;
}

/** What a header can hold. `fetch` refuses anything else with an error that quotes it. */
export function isToken(text: string): boolean {
  return /^[!-~]{1,8192}$/.test(text);
}
