import type * as vscode from 'vscode';
import { INCOGNITO_PREFIX } from '../base/incognito';
import type { CommandResult } from '../protocol/events';

/** What VS Code keeps with a reply. It has no id for a chat, so the session travels here. */
export interface TurnMetadata {
  session: string;
  /** Set if a model replied, so that the reply can be rated. */
  turn?: string;
  choices: NonNullable<CommandResult['choices']>;
}

export function textOf({ command, prompt }: vscode.ChatRequest | vscode.ChatRequestTurn): string {
  return (command ? `/${command} ${prompt}` : prompt).trim();
}

/**
 * The session that a chat of the Chat view goes on in. After a reload, VS Code may have kept a request and not its reply.
 * If that request was for incognito, the user has seen it granted, so it holds.
 */
export function sessionOf({ history }: vscode.ChatContext, newSession: () => string): string | undefined {
  for (const turn of history.toReversed()) {
    if ('result' in turn) {
      const session = (turn.result.metadata as TurnMetadata | undefined)?.session;
      if (session) return session;
    } else if (/^\/incognito(?:\s+on)?$/i.test(textOf(turn))) return INCOGNITO_PREFIX + newSession();
  }
  return undefined;
}
