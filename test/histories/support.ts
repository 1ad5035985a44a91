// Writes histories as the agents do, and connects them.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Connections } from '../../src/connections/connections';
import { machine, temporaryFolder } from '../support/core';

export const APP = '/projects/app';
export const START_MS = Date.UTC(2025, 0, 1);
export const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const iso = (ms) => new Date(ms).toISOString();

/** For each agent: where a chat's file is, how it starts, and its records. */
export const WRITERS = {
  'claude-code': {
    path: ({ id }) => `projects/-projects-app/${id}.jsonl`,
    start: ({ id }) => [{ type: 'mode', mode: 'normal', sessionId: id }],
    user: ({ id, folder }, content, ms, fields) => ({
      parentUuid: null,
      isSidechain: false,
      type: 'user',
      message: { role: 'user', content },
      uuid: `u-${id}-${ms}`,
      timestamp: iso(ms),
      origin: { kind: 'human' },
      cwd: folder,
      sessionId: id,
      ...fields,
    }),
    reply: ({ id }, text) => ({
      message: { role: 'assistant', content: [{ type: 'text', text }] },
      type: 'assistant',
      sessionId: id,
    }),
    tool: (chat, content, ms) =>
      WRITERS['claude-code'].user(chat, [{ tool_use_id: 't', type: 'tool_result', content }], ms),
  },
  codex: {
    path: ({ id }) => `sessions/2025/01/01/rollout-2025-01-01T00-00-00-${id}.jsonl`,
    start: ({ id, folder, meta }) => [
      { timestamp: iso(START_MS), type: 'session_meta', payload: { id, cwd: folder, source: 'cli', ...meta } },
    ],
    user: (_, text, ms) => codexItem(ms, { type: 'UserMessage', content: [{ type: 'text', text }] }),
    reply: (_, text, ms) => codexItem(ms, { type: 'AgentMessage', content: [{ type: 'Text', text }] }),
    tool: (_, output, ms) => ({
      timestamp: iso(ms),
      type: 'response_item',
      payload: { type: 'function_call_output', output },
    }),
  },
  gemini: {
    path: ({ id }) => `tmp/${id}/chats/session-${id}.jsonl`,
    beside: ({ id, folder }) => [`tmp/${id}/.project_root`, folder],
    start: ({ id, meta }) => [{ sessionId: id, projectHash: 'ab12', kind: 'main', ...meta }],
    user: ({ id }, text, ms, fields) => ({
      id: `u-${id}-${ms}`,
      timestamp: iso(ms),
      type: 'user',
      content: [{ text }],
      ...fields,
    }),
    reply: (_, content, ms) => ({ id: `g${ms}`, timestamp: iso(ms), type: 'gemini', content }),
    tool: (_, output, ms) => ({
      id: `t${ms}`,
      timestamp: iso(ms),
      type: 'user',
      content: [{ functionResponse: { response: { output } } }],
    }),
  },
  copilot: {
    path: ({ id }) => `workspaceStorage/${id}/chatSessions/${id}.jsonl`,
    beside: ({ id, folder }) => [
      `workspaceStorage/${id}/workspace.json`,
      JSON.stringify({ folder: pathToFileURL(folder).href }),
    ],
    start: ({ id }) => [{ kind: 0, v: { version: 3, sessionId: id, requests: [] } }],
    user: ({ id }, text, ms, fields) => ({
      kind: 2,
      k: ['requests'],
      v: [{ requestId: `r-${id}-${ms}`, timestamp: ms, message: { text }, response: [], ...fields }],
    }),
    reply: (_, value) => ({ kind: 2, k: ['requests', 0, 'response'], v: [{ value }] }),
    tool: (_, value) => ({ kind: 1, k: ['requests', 0, 'result'], v: { metadata: value } }),
  },
};
export const AGENTS = Object.keys(WRITERS);

function codexItem(ms, item) {
  return { timestamp: iso(ms), type: 'event_msg', payload: { type: 'item_completed', item } };
}

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** A machine with one agent connected. Its chats go by the machine's clock. */
export async function connected(agent, { home = temporaryFolder(), leftOut = [], ...options } = {}) {
  const computer = await machine(options);
  const window = computer.open(APP);
  const connect = (fields) =>
    new Connections(computer.file('')).set(agent, { at: iso(0), home, leftOut, getsPersonalFacts: false, ...fields });
  await connect();
  const writer = WRITERS[agent];
  let chats = 0;

  function chat({ id = `chat${++chats}`, folder = APP, meta, from } = {}) {
    const own = { id, folder, meta };
    const path = join(home, writer.path(own));
    const now = () => (from === undefined ? computer.clock.now().getTime() : (from += 1000));
    if (writer.beside) put(join(home, writer.beside(own)[0]), writer.beside(own)[1]);
    put(path, lines(writer.start(own)));
    const add = (...records) => (appendFileSync(path, lines(records)), handle);
    const handle = {
      path,
      add,
      record: (text, fields) => writer.user(own, text, now(), fields),
      user: (text, fields) => add(handle.record(text, fields)),
      reply: (text) => add(writer.reply(own, text, now())),
      tool: (text) => add(writer.tool(own, text, now())),
    };
    return handle;
  }

  /** The turns that a project has from elsewhere, in the order of their dates. */
  async function turns(folder = APP) {
    const all = JSON.parse(await window.exportAll());
    const project = folder === APP ? all : all.projects.find((one) => one.project === folder);
    return [...(project?.waiting ?? []), ...(project?.archived ?? [])].sort((a, b) => a.at.localeCompare(b.at));
  }
  const said = async (folder) => (await window.sync(), (await turns(folder)).map(({ text }) => text));
  return { ...computer, window, home, connect, chat, turns, said };
}
