import { type Agent, AGENTS } from '../base/agents';

export interface Flags {
  /** Given by what `connect` installs. Without it, the user has set the hook up by hand. */
  agent?: Agent;
  storage?: string;
  /** Not yet validated. */
  settings: Record<string, unknown>;
  /** Whether it may leave a process behind: the resident, and a sync. */
  mayReside: boolean;
  maySync: boolean;
}

const SETTINGS = new Map([
  ['--host', 'host'],
  ['--model', 'model'],
  ['--extraction-model', 'extractionModel'],
  ['--embedding-model', 'embeddingModel'],
]);

/** Takes the command line's options, and passes over what it does not know: a newer Sunwell may have installed the hook. */
export function parseFlags(args: readonly string[]): Flags {
  const words = args.flatMap((word) => /^(--[\w-]+)=([^]*)$/.exec(word)?.slice(1) ?? word);
  const flags: Flags = {
    settings: {},
    mayReside: !words.includes('--no-resident'),
    maySync: !words.includes('--no-sync'),
  };
  words.forEach((word, index) => {
    const value = words[index + 1] ?? '';
    const setting = SETTINGS.get(word);
    if (setting) flags.settings[setting] = value;
    if (word === '--no-identity') flags.settings['identity.enabled'] = false;
    if (word === '--set') Object.assign(flags.settings, assigned(value));
    if (word === '--storage') flags.storage = value;
    if (word === '--agent') flags.agent = agentNamed(value);
  });
  return flags;
}

function assigned(assignment: string): Record<string, unknown> {
  const [, name = '', text = ''] = /^(?:sunwell\.)?([^=]*)=([^]*)$/.exec(assignment) ?? [];
  return { [name]: /^(?:true|false|0|[1-9]\d*)$/.test(text) ? (JSON.parse(text) as unknown) : text };
}

function agentNamed(name: string): Agent {
  const agent = AGENTS.find((known) => known === name);
  if (!agent) throw new Error(`There is no agent "${name}". The agents are ${AGENTS.join(', ')}.`);
  return agent;
}
