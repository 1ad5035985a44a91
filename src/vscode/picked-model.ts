import * as vscode from 'vscode';
import type { ChatMessage, ChatModel } from '../base/chat';
import { messageOf, SunwellError } from '../base/problem';
import { capitalise } from '../base/text';
import type { TurnInput } from '../protocol/events';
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
    async *stream(messages, signal) {
      signal.throwIfAborted();
      const cancellation = new vscode.CancellationTokenSource();
      const cancel = (): void => cancellation.cancel();
      signal.addEventListener('abort', cancel);
      try {
        const justification = 'Sunwell answers with the model that you picked.';
        yield* (await model.sendRequest(messages.map(editorMessage), { justification }, cancellation.token)).text;
        signal.throwIfAborted();
      } catch (error) {
        signal.throwIfAborted();
        const message = `${model.name} failed: ${messageOf(error)}`;
        throw new SunwellError({ kind: 'model-failed', message, fix: { kind: 'retry', label: 'Try Again' } });
      } finally {
        signal.removeEventListener('abort', cancel);
        cancellation.dispose();
      }
    },
  };
}

/** The stable API has no system role. */
function editorMessage({ role, content }: ChatMessage): vscode.LanguageModelChatMessage {
  const { LanguageModelChatMessage } = vscode;
  return role === 'assistant' ? LanguageModelChatMessage.Assistant(content) : LanguageModelChatMessage.User(content);
}
