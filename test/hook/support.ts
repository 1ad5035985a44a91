import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Connections } from '../../src/connections/connections';
import { answer } from '../../src/hook/answering';
import { parseEvent } from '../../src/hook/event';
import { parseFlags } from '../../src/hook/flags';
import { respond } from '../../src/hook/responding';
import { machine, temporaryFolder } from '../support/core';
import { tagger } from '../support/dana';

export const RULE = 'never abbreviate names';

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function repository(remote = randomUUID()) {
  const folder = realpathSync(temporaryFolder());
  write(join(folder, '.git/HEAD'), 'ref: refs/heads/main\n');
  write(join(folder, '.git/config'), `[remote "origin"]\nurl = https://git.example/${remote}\n`);
  return folder;
}

export const contextIn = (output) => (output ? JSON.parse(output).hookSpecificOutput.additionalContext : '');

/** A window on a project, and agents whose hooks run in this process. Claude Code is connected. */
export async function withAgents({ remote = undefined, ...options } = {}) {
  const world = await machine({ tagger, ...options });
  const { storage, ollama, file } = world;
  const project = repository(remote);
  const window = world.open(project);
  const connections = new Connections(file(''));
  const connect = (agent = 'claude-code', more = {}) =>
    connections.set(agent, { at: new Date().toISOString(), home: '/', leftOut: [], getsPersonalFacts: false, ...more });
  await connect();
  const counts = { workedOut: 0 };

  async function hook(fields, args = ['--agent', 'claude-code']) {
    const flags = parseFlags([...args, '--host', ollama.host]);
    const event = parseEvent(JSON.stringify({ cwd: project, ...fields }));
    let output = '';
    const workOut = (request) => (counts.workedOut++, answer(request, { log: () => {} }));
    await respond({ storage, flags, event }, workOut, (text) => (output += text));
    return contextIn(output);
  }

  function chat({ args = undefined, ...fields } = {}) {
    const own = { session_id: randomUUID(), ...fields };
    return {
      id: own.session_id,
      send: (more) => hook({ ...own, ...more }, args),
      start: (source = 'startup') => hook({ ...own, hook_event_name: 'SessionStart', source }, args),
      ask: (prompt) => hook({ ...own, hook_event_name: 'UserPromptSubmit', prompt }, args),
    };
  }

  /** Changes the project's facts as a text editor would. */
  function editFacts(change) {
    const path = file('facts.json', project);
    const stored = JSON.parse(readFileSync(path, 'utf8'));
    writeFileSync(path, JSON.stringify({ ...stored, items: change(stored.items) }));
  }
  return { ...world, project, window, connections, connect, chat, counts, editFacts };
}
