/** The palette's commands for other assistants and hosts: each title by its id, without the `sunwell.` prefix. */
export const ASSISTANT_COMMANDS = {
  copyMcpConfiguration: 'Copy MCP Configuration',
  setHostToken: 'Set Ollama Token',
} as const;
