import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Agent } from '../../../src/base/agents';
import { DAY, MINUTE } from '../../../src/base/time';
import { ROOT } from '../../eval/harness';
import { labelledMessages } from './labelled-messages';
import { replyTo } from './simulated-chats';

export interface Histories {
  bytes: number;
  chats: number;
  prompts: number;
  /** Of the prompts, with what was pasted into them. */
  typedBytes: number;
}

interface Chat {
  id: string;
  folder: string;
}

interface Step {
  at: string;
  prompt: string;
  outputs: string[];
  reply: string;
}

/** The one word that only the last prompt has. */
export const LAST_WORD = 'quokka';

const AGENT_MIX: Agent[] = [
  'claude-code',
  'codex',
  'claude-code',
  'gemini',
  'claude-code',
  'codex',
  'claude-code',
  'copilot',
  'claude-code',
  'codex',
];
const PROMPTS_IN_A_CHAT = [3, 12, 6, 1, 24, 9, 5];
const TOOLS_FOR_A_PROMPT = [0, 2, 9, 1, 4, 17, 3, 0, 6, 8, 5];
const OUTPUT_BYTES = [200, 900, 60, 6000, 400, 2500, 120, 11_000, 700, 1500, 300, 3000, 80];
const pick = <T>(all: readonly T[], number: number): T => all[number % all.length] as T;

/** Chats in the four agents' formats, under `folder/AGENT`. Over a third are in the first project. A tool's output is this project's own code. */
export function writeHistories(folder: string, projects: readonly string[], bytes: number): Histories {
  const messages = labelledMessages();
  const code = readdirSync(join(ROOT, 'src/facts'))
    .map((name) => readFileSync(join(ROOT, 'src/facts', name), 'utf8'))
    .join('');
  const written: Histories = { bytes: 0, chats: 0, prompts: 0, typedBytes: 0 };
  let calls = 0;
  const excerpt = (length: number): string => code.slice((calls * 997) % (code.length - length)).slice(0, length);
  const step = (): Step => {
    const number = written.prompts++;
    const words = [pick(messages, number * 13), ...(number % 2 ? [pick(messages, number * 7 + 1)] : [])].join(' ');
    const paste = number % 12 === 0 ? `\n\`\`\`\n${excerpt(1200)}\n\`\`\`` : '';
    const prompt = `${number % 5 === 0 ? 'yes, ' : ''}${words}${paste}`;
    written.typedBytes += Buffer.byteLength(prompt);
    const outputs = Array.from({ length: pick(TOOLS_FOR_A_PROMPT, number) }, () =>
      excerpt(pick(OUTPUT_BYTES, calls++)),
    );
    const at = new Date(Date.now() - 30 * DAY + number * MINUTE).toISOString();
    return { at, prompt, outputs, reply: `${replyTo(words)} Shall I go on?` };
  };
  const write = (agent: Agent, project: string, steps: Step[]): void => {
    const chat = { id: randomUUID(), folder: project };
    written.chats++;
    for (const [path, content] of Object.entries(WRITERS[agent](chat, steps))) {
      const text = typeof content === 'string' ? content : content.map((one) => `${JSON.stringify(one)}\n`).join('');
      mkdirSync(dirname(join(folder, agent, path)), { recursive: true });
      writeFileSync(join(folder, agent, path), text);
      written.bytes += Buffer.byteLength(text);
    }
  };
  while (written.bytes < bytes) {
    const { chats } = written;
    const steps = Array.from({ length: pick(PROMPTS_IN_A_CHAT, chats) }, step);
    write(pick(AGENT_MIX, chats), pick(projects, chats % 3 ? chats : 0), steps);
  }
  write('codex', pick(projects, 0), [{ ...step(), prompt: `Name it ${LAST_WORD}.` }]);
  return written;
}

const USAGE = {
  input_tokens: 4,
  cache_creation_input_tokens: 812,
  cache_read_input_tokens: 48_211,
  output_tokens: 230,
};

const WRITERS: Record<Agent, (chat: Chat, steps: Step[]) => Record<string, object[] | string>> = {
  'claude-code'({ id, folder }, steps) {
    const records = steps.flatMap(({ at, prompt, outputs, reply }) => {
      const line = (fields: object): object => ({
        parentUuid: randomUUID(),
        isSidechain: false,
        ...fields,
        uuid: randomUUID(),
        timestamp: at,
        userType: 'external',
        cwd: folder,
        sessionId: id,
        version: '2.1.358',
        gitBranch: 'main',
      });
      const said = (block: object): object =>
        line({
          message: { id: 'msg', role: 'assistant', model: 'model', content: [block], usage: USAGE },
          type: 'assistant',
        });
      return [
        line({ type: 'user', message: { role: 'user', content: prompt }, origin: { kind: 'human' } }),
        ...outputs.flatMap((content, index) => [
          ...(index % 3 === 0 ? [said({ type: 'text', text: 'Let me look at how this is used.' })] : []),
          said({ type: 'tool_use', id: 'toolu', name: 'Bash', input: { command: content.slice(0, 150) } }),
          line({
            type: 'user',
            message: { role: 'user', content: [{ tool_use_id: 'toolu', type: 'tool_result', content }] },
            toolUseResult: { stdout: content, stderr: '', interrupted: false },
          }),
        ]),
        said({ type: 'text', text: reply }),
      ];
    });
    return { [`projects/${folder.replace(/\W/g, '-')}/${id}.jsonl`]: records };
  },
  codex({ id, folder }, steps) {
    const records = steps.flatMap(({ at, prompt, outputs, reply }) => {
      const line = (type: string, payload: object): object => ({ timestamp: at, ordinal: 1, type, payload });
      const event = (item: object): object =>
        line('event_msg', { type: 'item_completed', thread_id: id, turn_id: id, item });
      return [
        line('turn_context', { cwd: folder, approval_policy: 'on-request', model: 'model' }),
        line('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text: prompt }] }),
        event({ type: 'UserMessage', id, content: [{ type: 'text', text: prompt }] }),
        ...outputs.flatMap((output) => [
          line('response_item', { type: 'function_call', name: 'shell', arguments: output.slice(0, 150) }),
          event({ type: 'CommandExecution', id, aggregated_output: output }),
          line('response_item', { type: 'function_call_output', call_id: id, output }),
          line('event_msg', { type: 'token_count', info: USAGE }),
        ]),
        event({ type: 'AgentMessage', id, content: [{ type: 'Text', text: reply }] }),
        line('response_item', { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply }] }),
      ];
    });
    const start = { timestamp: steps[0]?.at, type: 'session_meta', payload: { id, cwd: folder, source: 'cli' } };
    return { [`sessions/${steps[0]?.at.slice(0, 10).replaceAll('-', '/')}/rollout-${id}.jsonl`]: [start, ...records] };
  },
  gemini({ id, folder }, steps) {
    const records = steps.flatMap(({ at, prompt, outputs, reply }) => {
      const line = (type: string, content: unknown, fields?: object): object[] => [
        { id: randomUUID(), timestamp: at, type, content, ...fields },
        { $set: { lastUpdated: at } },
      ];
      return [
        ...line('user', [{ text: prompt }]),
        ...outputs.flatMap((output) => {
          const result = [{ functionResponse: { id, name: 'run_shell_command', response: { output } } }];
          return [...line('gemini', '', { tokens: USAGE, toolCalls: [{ id, result }] }), ...line('user', result)];
        }),
        ...line('gemini', reply, { tokens: USAGE }),
      ];
    });
    const project = `tmp/${folder.replace(/\W/g, '-')}`;
    return {
      [`${project}/.project_root`]: folder,
      [`${project}/chats/session-${id}.jsonl`]: [{ sessionId: id, kind: 'main' }, ...records],
    };
  },
  copilot({ id, folder }, steps) {
    const records = steps.flatMap(({ at, prompt, outputs, reply }, index) => [
      {
        kind: 2,
        k: ['requests'],
        v: [{ requestId: randomUUID(), timestamp: Date.parse(at), message: { text: prompt } }],
      },
      {
        kind: 2,
        k: ['requests', index, 'response'],
        v: [
          ...outputs.map((output) => ({ kind: 'toolInvocationSerialized', resultDetails: { output } })),
          { value: reply },
        ],
      },
      { kind: 1, k: ['requests', index, 'result'], v: { metadata: { toolCallResults: outputs } } },
    ]);
    const window = `workspaceStorage/${folder.replace(/\W/g, '-')}`;
    return {
      [`${window}/workspace.json`]: JSON.stringify({ folder: pathToFileURL(folder).href }),
      [`${window}/chatSessions/${id}.jsonl`]: [{ kind: 0, v: { version: 3, sessionId: id, requests: [] } }, ...records],
    };
  },
};
