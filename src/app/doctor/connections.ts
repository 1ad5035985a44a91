import { existsSync } from 'node:fs';
import { type Agent, AGENT_TITLES, AGENTS } from '../../base/agents';
import { count } from '../../base/text';
import type { Connection, Connections } from '../../connections/connections';
import { faultsOf } from '../../connections/health';
import { homeOf } from '../../connections/homes';
import { type HistoryStatus, statusFile } from '../../histories/status';
import { failure, fine, type Finding, warning } from '../../protocol/checks';
import type { ConnectionFault } from '../../protocol/connections';
import type { Shared } from '../person';

type Installation = Pick<Shared, 'installer' | 'storage'>;

/** `folder` is the user's global one. An agent that is not connected is no flaw: that is the user's choice. */
export async function checkConnections(
  installation: Installation,
  connections: Connections,
  folder: string,
): Promise<Finding[]> {
  const connected = await connections.read();
  const { agents: statuses } = await statusFile(folder).read();
  const findings = await Promise.all(
    AGENTS.map((agent) => {
      const connection = connected[agent];
      return connection
        ? checkConnected(installation, agent, connection, statuses[agent])
        : checkUnconnected(installation, agent);
    }),
  );
  return findings.flat().length > 0 ? findings.flat() : [fine('No agent is found on this machine.')];
}

async function checkConnected(
  { installer, storage }: Installation,
  agent: Agent,
  { home }: Connection,
  status: HistoryStatus | undefined,
): Promise<Finding[]> {
  const title = AGENT_TITLES[agent];
  const connect = `Run "sunwell connect ${agent}"`;
  const mends: Record<ConnectionFault['kind'], string> = {
    'not-installed': `${connect}.`,
    unreadable: 'Repair that file.',
    'hooks-off': `Take that setting out, or run "sunwell disconnect ${agent}".`,
    'awaits-approval': `Approve the hooks in ${title}.`,
  };
  if (!existsSync(home))
    return [failure(`${title}'s folder ${home} is gone.`, `${connect}, or "sunwell disconnect ${agent}".`)];
  const flaws = [
    ...(await faultsOf(agent, installer, storage)).map(({ kind, message }) =>
      (kind === 'awaits-approval' ? warning : failure)(message, mends[kind]),
    ),
    ...(status?.flaws ?? []).map(({ kind, message }) => warning(`${title}: ${message}`, mendOfHistory(kind))),
  ];
  const reading = status
    ? `Read so far: ${count(status.messages, 'message')} in ${count(status.chats, 'chat')}, last on ${status.readAt.slice(0, 10)}.`
    : 'Nothing has been read from it yet: "sunwell sync" or the editor does that.';
  return flaws.length > 0 ? flaws : [fine(`${title} is connected. ${reading}`)];
}

function mendOfHistory(kind: HistoryStatus['flaws'][number]['kind']): string {
  if (kind === 'changed') return 'Update Sunwell, and run "sunwell sync".';
  if (kind === 'unreadable') return 'Make the file readable, and run "sunwell sync".';
  return 'All else is read. To have that file too, repair or unpack a copy, and run "sunwell import" on it.';
}

async function checkUnconnected({ installer, storage }: Installation, agent: Agent): Promise<Finding[]> {
  const title = AGENT_TITLES[agent];
  if ((await installer.installed(agent))?.launch.storage === storage) {
    return [
      warning(
        `${title} has Sunwell's hooks, but this user has not connected it, so it gets nothing.`,
        `Run "sunwell connect ${agent}", or "sunwell disconnect ${agent}".`,
      ),
    ];
  }
  const { isFound } = await homeOf(agent, storage);
  return isFound ? [fine(`${title} is found, and not connected. "sunwell connect ${agent}" connects it.`)] : [];
}
