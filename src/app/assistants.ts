import { relay, type RelayRequest } from '../agents/relay';
import { type Caller, callTool } from '../agents/tools';
import type { ToolCall } from '../base/chat';
import type { AssistantTool } from '../protocol/assistant-tools';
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
    callTool: async (name, input, caller, signal) =>
      callTool(await person(), name, input, caller, AbortSignal.any([signal, closing])),
    async *relay(request, signal) {
      yield* relay(await person(), request, AbortSignal.any([signal, closing]));
    },
    hostAddress: () => shared.ollamas.server().address,
  };
}
