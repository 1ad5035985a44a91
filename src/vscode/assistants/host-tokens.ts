import * as vscode from 'vscode';
import { isToken } from '../../base/assistants';
import { inform } from '../dialogs';
import type { Host } from '../host';
import { forNotification } from '../plain-text';

/** A token is kept under its host's address, so another address in the settings never gets it. */
export function tokenKey(address: string): string {
  return `ollama.token.${address}`;
}

/** Reads each token once, since every request to Ollama asks for it. */
export function tokenReader({
  secrets,
  subscriptions,
}: vscode.ExtensionContext): (address: string) => Promise<string | undefined> {
  const known = new Map<string, string | undefined>();
  subscriptions.push(secrets.onDidChange(({ key }) => known.delete(key)));
  return async (address) => {
    const key = tokenKey(address);
    if (!known.has(key)) known.set(key, await secrets.get(key));
    return known.get(key);
  };
}

export async function setHostToken(host: Host): Promise<void> {
  const core = await host.core();
  const address = core.hostAddress();
  const warning = address.startsWith('http:') ? ' Over http, it travels unencrypted.' : '';
  const typed = await vscode.window.showInputBox({
    title: 'Ollama Token',
    prompt: forNotification(`It is sent to ${address} only.${warning} Leave this empty to remove the token.`),
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) =>
      !text.trim() || isToken(text.trim()) ? undefined : 'Give the token alone: no spaces, and only ASCII.',
  });
  if (typed === undefined) return;
  const [token, { secrets }] = [typed.trim(), host.context];
  await (token ? secrets.store(tokenKey(address), token) : secrets.delete(tokenKey(address)));
  inform(`The token for ${address} is ${token ? 'kept in the editor’s secret storage' : 'removed'}.`);
}
