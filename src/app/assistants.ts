import { relay, type RelayRequest } from '../agents/relay';
import { type Caller, callTool } from '../agents/tools';
import type { PROPOSAL_TOOL } from '../base/assistants';
import type { ToolCall } from '../base/chat';
import { propose } from '../knowledge/proposals';
import type { AssistantTool, ToolInput } from '../protocol/assistant-tools';
import type { Access } from './access';

/** What other assistants get from Sunwell. None of it is logged or learned from, and none of it wakes the worker. */
export interface Assistants {
  /** Checks the caller's consent and the input, and gives text for a model to read. */
  callTool(name: AssistantTool, input: unknown, caller: Caller, signal: AbortSignal): Promise<string>;
  /** Streams an Ollama model's reply to another assistant's messages, with the identity in them once. */
  relay(request: RelayRequest, signal: AbortSignal): AsyncIterable<string | ToolCall>;
  /** The address of the Ollama in the settings, without any login. A token is kept under it. */
  hostAddress(): string;
}

export function createAssistants({ shared, closing, person }: Access): Assistants {
  return {
    async callTool(name, input, caller, signal) {
      const active = await person();
      const toolbox = {
        ...active,
        propose: (...proposal: [ToolInput<typeof PROPOSAL_TOOL>, string]) =>
          propose(active, ...proposal).finally(() => shared.emit({ type: 'state' })),
      };
      return callTool(toolbox, name, input, caller, AbortSignal.any([signal, closing]));
    },
    async *relay(request, signal) {
      const active = await person();
      // Another chat now has the model's cache, and would lose it to warming.
      active.warmer.expect(undefined);
      yield* relay({ ...active, windowMode: shared.chats.windowMode }, request, AbortSignal.any([signal, closing]));
    },
    hostAddress: () => shared.ollamas.server().address,
  };
}
