import * as vscode from 'vscode';
import type { ChatMessage, ChatModel, ToolCall } from '../base/chat';
import { messageOf, modelFailure } from '../base/problem';
import { capitalise } from '../base/text';
import type { TurnInput } from '../protocol/events';
import { bodyOf } from '../protocol/evidence-text';
import { AUTOMATIC_MODEL, VENDOR } from './model-provider';

/** The model in the Chat view's picker, as the core takes it. */
export function pickedModel(model: vscode.LanguageModelChat): TurnInput['model'] {
  if (model.vendor !== VENDOR) return hostedModel(model);
  return model.id === AUTOMATIC_MODEL ? undefined : model.id;
}

/** VS Code does not say where another vendor's model runs, and unknown means remote. */
export function hostedModel(model: vscode.LanguageModelChat): ChatModel {
  return {
    name: model.name,
    destination: { id: capitalise(model.vendor), isLocal: false },
    contextTokens: model.maxInputTokens,
    // The stable typings leave out what a model can do.
    canUseTools: (model as { capabilities?: { supportsToolCalling?: boolean } }).capabilities?.supportsToolCalling,
    async *stream(messages, signal, offered = []) {
      signal.throwIfAborted();
      const cancellation = new vscode.CancellationTokenSource();
      const cancel = (): void => cancellation.cancel();
      signal.addEventListener('abort', cancel);
      try {
        const justification = 'Sunwell answers with the model that you picked.';
        const tools = offered.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
        const options = { justification, ...(tools.length > 0 && { tools }) };
        const sent = messages.map(tools.length > 0 ? messageWithTools : plainMessage);
        const response = await model.sendRequest(sent, options, cancellation.token);
        yield* tools.length > 0 ? textAndCalls(response) : response.text;
        signal.throwIfAborted();
      } catch (error) {
        signal.throwIfAborted();
        throw modelFailure(`${model.name} failed: ${messageOf(error)}`);
      } finally {
        signal.removeEventListener('abort', cancel);
        cancellation.dispose();
      }
    },
  };
}

async function* textAndCalls({ stream }: vscode.LanguageModelChatResponse): AsyncGenerator<string | ToolCall> {
  for await (const part of stream) {
    if (part instanceof vscode.LanguageModelTextPart) yield part.value;
    if (part instanceof vscode.LanguageModelToolCallPart) yield { id: part.callId, name: part.name, input: part.input };
  }
}

function messageWithTools(message: ChatMessage): vscode.LanguageModelChatMessage {
  const { content, toolCalls, answers } = message;
  const text = content ? [new vscode.LanguageModelTextPart(content)] : [];
  if (answers) return vscode.LanguageModelChatMessage.User([new vscode.LanguageModelToolResultPart(answers.id, text)]);
  const calls = toolCalls?.map(({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, input));
  return calls ? vscode.LanguageModelChatMessage.Assistant([...text, ...calls]) : plainMessage(message);
}

/** The stable API has no system role. Some vendors refuse earlier calls in a request that offers no tools. */
function plainMessage(message: ChatMessage): vscode.LanguageModelChatMessage {
  const { LanguageModelChatMessage } = vscode;
  const [role, content] = [message.role, bodyOf(message)];
  return role === 'assistant' ? LanguageModelChatMessage.Assistant(content) : LanguageModelChatMessage.User(content);
}
