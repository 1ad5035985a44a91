import type { Action } from '../../protocol/actions';
import type { AgentsRequest } from '../../protocol/webview-agents';
import type { SidebarRequest, SidebarUpdate } from '../../protocol/webview-sidebar';
import { connect, type Outcome } from '../shared/channel';

export const { ask, listen } = connect<SidebarRequest, SidebarUpdate>();

export const act = (action: Action): Outcome => ask({ type: 'act', action });
export const submit = (action: Action): Outcome => ask({ type: 'submit', action });
export const switchTo = (command: string): Outcome => ask({ type: 'switch', command });

/** Not awaited by its button: a command is only over once its notification or dialog is closed. */
export const runCommand = (command: string): void => void ask({ type: 'command', command });
export const askAgents = (request: AgentsRequest): Outcome => ask({ type: 'agents', request });
