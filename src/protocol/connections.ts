import type { Agent } from '../base/agents';
import type { Problem } from '../base/problem';
import { count } from '../base/text';

export interface AgentRow {
  agent: Agent;
  title: string;
  folder: string;
  isFound: boolean;
  isConnected: boolean;
  /** Of a connection. */
  faults: ConnectionFault[];
}

/** Connecting again mends `not-installed`. The message of any other says what the user has to do. */
export interface ConnectionFault {
  kind: 'not-installed' | 'unreadable' | 'hooks-off' | 'awaits-approval';
  message: string;
}

export interface ConfigurationChange {
  path: string;
  isNew: boolean;
  /** `value` is JSON. */
  entries: { verb: 'add' | 'replace' | 'remove'; key: string; value: string }[];
}

export interface ConnectionChoices {
  /** The roots of the projects that are not read, and in which the agent is given nothing. */
  leftOut: string[];
  getsPersonalFacts: boolean;
}

/** All that a yes would do. Its choices are those of the last yes, if there was one. */
export interface ConnectionPreview extends Omit<AgentRow, 'faults'>, ConnectionChoices {
  projects: { root: string; chats: number; isLeftOut: boolean }[];
  changes: ConfigurationChange[];
  notes: string[];
  /** Why it cannot be connected. */
  problem?: Problem;
}

export interface Disconnection {
  agent: Agent;
  title: string;
  wasConnected: boolean;
  changes: ConfigurationChange[];
  notes: string[];
}

export function describeReading(projects: readonly { chats: number; isLeftOut: boolean }[]): string {
  const read = projects.filter(({ isLeftOut }) => !isLeftOut);
  const chats = read.reduce((sum, project) => sum + project.chats, 0);
  return chats === 0
    ? 'Sunwell will read what you type in new chats.'
    : `Sunwell will read what you typed in ${count(chats, 'chat')} of ${count(read.length, 'project')}, and in new ones.`;
}

export function describeGiving(title: string, getsPersonalFacts: boolean): string {
  const facts = getsPersonalFacts ? 'facts about the project and about you' : 'project facts';
  return `${title} will get your style, rules and goals, and the ${facts} and earlier words that bear on a prompt. It sends them to its own model.`;
}
