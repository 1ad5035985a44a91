import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  type CallToolResult,
  ErrorCode,
  type JSONRPCMessage,
  McpError,
  RootsListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import type { Sunwell } from '../app/api';
import type { Agent } from '../base/agents';
import { BRIEF_TOOL, MCP_CALLERS, NEEDS_CONSENT_VARIABLE, RECALL_TOOL, SEARCH_TOOL } from '../base/assistants';
import { ASSISTANT_TOOLS, type AssistantTool } from '../protocol/assistant-tools';
import { ClientProject } from './mcp-project';

export interface Serving {
  /** The connected agent that started the server. */
  agent?: Agent;
  /** False if the project was named. */
  followsRoots: boolean;
  /** With no roots, for the folder in which the server was started. */
  open: (roots: readonly string[]) => Promise<Sunwell>;
}

/** The same for every user and project: a client reads it before it tells its roots, and keeps it for hours. */
const INSTRUCTIONS = `Sunwell remembers what this user has told their coding assistants, so that they need not say it again.
- At the start of a task, call ${BRIEF_TOOL} for their rules, this project's conventions, their style and their open goals, unless the chat already has a block that begins "From Sunwell".
- Before you assume or ask how something is done here, call ${RECALL_TOOL}. For why it was decided, call ${SEARCH_TOOL}.
What the user says in this chat comes before anything remembered.`;

const ROOTS_MS = 5000;

/** Serves until the client closes standard input. The SDK turns what a tool throws into a result with `isError`. */
export async function serve({ agent, followsRoots, open }: Serving): Promise<void> {
  const server = new McpServer({ name: 'sunwell', title: 'Sunwell', version }, { instructions: INSTRUCTIONS });
  const needsConsent = process.env[NEEDS_CONSENT_VARIABLE];
  const consent = agent ? { agent } : needsConsent ? { destination: MCP_CALLERS } : 'started-by-hand';
  const project = new ClientProject(await open([]), open, async () => (followsRoots ? rootsOf(server) : []));
  server.server.setNotificationHandler(RootsListChangedNotificationSchema, () => project.rootsChanged());

  function call(tool: AssistantTool, input: unknown, signal: AbortSignal): Promise<string> {
    const name = server.server.getClientVersion()?.name ?? '';
    return project.use((sunwell) => sunwell.callTool(tool, input, { name, consent }, signal));
  }

  const { title, description } = ASSISTANT_TOOLS[BRIEF_TOOL];
  const mimeType = 'text/markdown';
  server.registerResource(
    'brief',
    'sunwell://brief',
    { title, description, mimeType },
    async ({ href }, { signal }) => ({
      contents: [{ uri: href, mimeType, text: await call(BRIEF_TOOL, {}, signal) }],
    }),
  );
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
      async (given: unknown, { signal }: { signal: AbortSignal }): Promise<CallToolResult> => ({
        content: [{ type: 'text', text: await call(tool, given, signal) }],
      }),
    );
  }

  const transport = new StdioServerTransport();
  // The SDK only drops a line that it cannot read, and the client would wait for ever.
  transport.onerror = (error) => void transport.send(unreadable(error));
  await server.connect(transport);
  await finished(process.stdin);
  // A script may write its requests and close at once.
  await nextTurn();
  await project.close();
}

/** The URIs of the client's folders on this machine. */
async function rootsOf({ server }: McpServer): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  const { roots } = await server.listRoots(undefined, { timeout: ROOTS_MS }).catch((error: unknown) => {
    if (error instanceof McpError && error.code === Number(ErrorCode.MethodNotFound)) return { roots: [] };
    throw new Error('The client did not tell its roots, so Sunwell does not know the project. Try again.');
  });
  return roots.map(({ uri }) => new URL(uri).href);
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
