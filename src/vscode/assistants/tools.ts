import * as vscode from 'vscode';
import { BRIEF_TOOL, IDENTITY_TOOL, RECALL_TOOL, SEARCH_TOOL, TOOL_CALLERS } from '../../base/assistants';
import { problemOf } from '../../base/problem';
import { signalOf } from '../dialogs';
import type { Host } from '../host';
import { warnOnce } from './warnings';

const TOOLS = [
  [IDENTITY_TOOL, 'Reading how you like to be answered'],
  [RECALL_TOOL, 'Searching what Sunwell remembers'],
  [SEARCH_TOOL, 'Searching your earlier chats'],
  [BRIEF_TOOL, 'Reading your rules'],
] as const;

/** Consent is given with a button of Sunwell's own: a tool cannot tell a confirmation from an automatic approval. */
export function registerTools(host: Host): vscode.Disposable {
  const caller = { name: 'VS Code', consent: { destination: TOOL_CALLERS } };
  return vscode.Disposable.from(
    ...TOOLS.map(([name, invocationMessage]) =>
      vscode.lm.registerTool<unknown>(name, {
        prepareInvocation: () => ({ invocationMessage }),
        async invoke({ input }, token) {
          const core = await host.core();
          const text = await core.callTool(name, input, caller, signalOf(token)).catch((error: unknown) => {
            const problem = problemOf(error);
            if (problem.kind !== 'consent') throw error;
            void warnOnce(host, { ...problem, message: 'An agent asks for what Sunwell has learned about you.' });
            return `${problem.message} Go on without it.`;
          });
          return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
        },
      }),
    ),
  );
}
