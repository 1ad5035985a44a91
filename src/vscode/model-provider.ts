import * as vscode from 'vscode';
import type { ChatMessage } from '../base/chat';
import type { ModelRow } from '../protocol/views';
import { signalOf } from './dialogs';
import type { Host } from './host';
import { coalesce } from './webviews/coalesce';

export const VENDOR = 'sunwell';
/** The entry that leaves the choice to the settings and routing. No Ollama model has a space in its name. */
export const AUTOMATIC_MODEL = 'sunwell auto';

const WINDOW_UNTIL_KNOWN = 4096;
const CHARACTERS_PER_TOKEN = 3.5;

/**
 * Puts Ollama's models in the Chat view's picker. Without Copilot, VS Code runs a participant only if such a model has
 * been listed, so the automatic entry is there from the start, before the core has loaded or Ollama has answered.
 */
export function registerModelProvider(host: Host): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let rows: ModelRow[] = [];

  const refresh = coalesce(async () => {
    const listed = await (await host.core()).chatModels();
    if (JSON.stringify(listed) === JSON.stringify(rows)) return;
    rows = listed;
    changed.fire();
    await vscode.lm.selectChatModels({ vendor: VENDOR });
  });

  const registration = vscode.lm.registerLanguageModelChatProvider(VENDOR, {
    onDidChangeLanguageModelChatInformation: changed.event,
    provideLanguageModelChatInformation: () => [automaticEntry(rows), ...rows.map(entryOf)],
    async provideLanguageModelChatResponse({ id }, messages, { toolMode, tools = [] }, progress, token) {
      if (toolMode === vscode.LanguageModelChatToolMode.Required && tools.length > 0) {
        throw new Error("Sunwell's models answer in text and call no tools.");
      }
      const core = await host.core();
      const name = id === AUTOMATIC_MODEL ? (defaultOf(await core.chatModels())?.name ?? id) : id;
      for await (const text of core.complete(name, messages.map(coreMessage), signalOf(token))) {
        progress.report(new vscode.LanguageModelTextPart(text));
      }
    },
    provideTokenCount(_model, input) {
      const { length } = typeof input === 'string' ? input : coreMessage(input).content;
      return Promise.resolve(Math.ceil(length / CHARACTERS_PER_TOKEN));
    },
  });
  // VS Code asks a provider for its models only once somebody selects one.
  void vscode.lm.selectChatModels({ vendor: VENDOR });
  return vscode.Disposable.from(
    registration,
    changed,
    host.onChange((change) => change.type === 'state' && refresh()),
  );
}

function defaultOf(rows: readonly ModelRow[]): ModelRow | undefined {
  return rows.find(({ isDefault }) => isDefault);
}

function automaticEntry(rows: readonly ModelRow[]): vscode.LanguageModelChatInformation {
  const row = defaultOf(rows);
  return {
    ...entry(AUTOMATIC_MODEL, row?.contextTokens ?? WINDOW_UNTIL_KNOWN),
    // Until the user picks a model, VS Code takes the first by name, and a bracket comes before any letter.
    name: '(Sunwell Auto)',
    detail: row?.name,
    tooltip: "The Ollama model that Sunwell's settings choose.",
  };
}

function entryOf({ name, destination, contextTokens }: ModelRow): vscode.LanguageModelChatInformation {
  return { ...entry(name, contextTokens), detail: destination.isLocal ? 'local' : 'hosted', tooltip: destination.id };
}

/** The picker hides a model that lacks `toolCalling` or `isUserSelectable`, which the stable typings leave out. */
function entry(id: string, contextTokens: number): vscode.LanguageModelChatInformation & { isUserSelectable: true } {
  const maxOutputTokens = Math.floor(contextTokens / 4);
  return {
    id,
    name: id,
    family: id,
    version: '1',
    maxInputTokens: contextTokens - maxOutputTokens,
    maxOutputTokens,
    capabilities: { toolCalling: true },
    isUserSelectable: true,
  };
}

function coreMessage({ role, content }: vscode.LanguageModelChatRequestMessage): ChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  return {
    role: role === User ? 'user' : role === Assistant ? 'assistant' : 'system',
    content: content.map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : '')).join(''),
  };
}
