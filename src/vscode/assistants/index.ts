import * as vscode from 'vscode';
import type { Host } from '../host';
import type { ASSISTANT_COMMANDS } from './commands';
import { setHostToken } from './host-tokens';
import { copyMcpConfiguration, registerMcpServer } from './mcp';
import { registerTools } from './tools';

export function registerAssistants(host: Host): vscode.Disposable {
  const commands: Record<keyof typeof ASSISTANT_COMMANDS, (host: Host) => Promise<void>> = {
    copyMcpConfiguration,
    setHostToken,
  };
  return vscode.Disposable.from(
    registerTools(host),
    registerMcpServer(host),
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(`sunwell.${id}`, () => host.attempt(() => run(host))),
    ),
  );
}
