import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { type CallToolResult, ErrorCode, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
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

  const transport = new StdioServerTransport();
  // The SDK only drops a line that it cannot read, and the client would wait for ever.
  transport.onerror = (error) => void transport.send(unreadable(error));
  await server.connect(transport);
  await finished(process.stdin);
  // A script may write its requests and close at once.
  await nextTurn();
  await Promise.allSettled(underWay);
}

/** JSON-RPC wants the id to be null here, which the SDK's type does not allow. */
function unreadable(cause: Error): JSONRPCMessage {
  const error =
    cause instanceof SyntaxError
      ? { code: ErrorCode.ParseError, message: 'Parse error: the line is not JSON.' }
      : {
          code: ErrorCode.InvalidRequest,
          message: 'Invalid request: the line is no JSON-RPC 2.0 message, or too long.',
        };
  return { jsonrpc: '2.0', id: null, error } as unknown as JSONRPCMessage;
}
