import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import type { Sunwell } from '../app/api';
import { MCP_CALLERS, NEEDS_CONSENT_VARIABLE } from '../base/assistants';
import { ASSISTANT_TOOLS, type AssistantTool } from '../protocol/assistant-tools';

/** Serves until the client closes standard input. The SDK turns what a tool throws into a result with `isError`. */
export async function serve(sunwell: Sunwell): Promise<void> {
  const server = new McpServer({ name: 'sunwell', title: 'Sunwell', version });
  const consent = process.env[NEEDS_CONSENT_VARIABLE] ? { destination: MCP_CALLERS } : 'started-by-hand';
  const underWay = new Set<Promise<string>>();

  async function call(tool: AssistantTool, input: unknown, signal: AbortSignal): Promise<CallToolResult> {
    const name = server.server.getClientVersion()?.name ?? '';
    const result = sunwell.callTool(tool, input, { name, consent }, signal);
    underWay.add(result);
    return { content: [{ type: 'text', text: await result.finally(() => underWay.delete(result)) }] };
  }

  for (const tool of Object.keys(ASSISTANT_TOOLS) as AssistantTool[]) {
    const { title, description, input, isReadOnly } = ASSISTANT_TOOLS[tool];
    const annotations = {
      readOnlyHint: isReadOnly,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: false,
    };
    server.registerTool(
      tool,
      { title, description, inputSchema: input, annotations },
      (given: unknown, { signal }: { signal: AbortSignal }) => call(tool, given, signal),
    );
  }

  await server.connect(new StdioServerTransport());
  await finished(process.stdin);
  // A script may write its requests and close at once.
  await nextTurn();
  await Promise.allSettled(underWay);
}
