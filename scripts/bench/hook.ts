import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quantile, ROOT, round } from '../eval/harness';
import { type HookStore, messagesFrom, writeHookStore } from './hook-store';
import type { BenchOptions } from './options';

const TURNS = 100_000;
const ROUNDS = 100;

interface Run {
  ms: number;
  processorMs: number;
  output: string;
}

/** Times the whole process of a hook, as an agent waits for it, against that of an empty Node. */
export async function benchHook({ host, facts = 1000, detail }: BenchOptions): Promise<object> {
  const folder = mkdtempSync(join(tmpdir(), 'sunwell-bench-'));
  try {
    return timeHooks(await writeHookStore(folder, { turns: TURNS, facts, host }), { host, detail });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function timeHooks(
  { storage, project, home }: HookStore,
  { host, detail }: Pick<BenchOptions, 'host' | 'detail'>,
  rounds = ROUNDS,
): object {
  const env = { HOME: home, USERPROFILE: home, SUNWELL_HOOK_DEADLINE_MS: '60000' };
  const flags = ['--agent', 'claude-code', '--storage', storage, '--verbose', ...(host ? ['--host', host] : [])];
  const hook = (event: object, ...more: string[]): Run =>
    run([join(ROOT, 'dist/hook.js'), ...flags, '--no-sync', ...more], env, JSON.stringify({ cwd: project, ...event }));
  const runs: Record<'node' | 'start' | 'prompt' | 'startAfterChange' | 'promptWithoutResident', Run>[] = [];
  // In turns, so that a busy spell of the machine falls on all alike. The first round loads the model, and starts the resident.
  for (const [number, prompt] of messagesFrom(4, rounds + 1).entries()) {
    const chat = { session_id: `chat-${Date.now()}` };
    const start = { ...chat, hook_event_name: 'SessionStart', source: 'startup' };
    utimesSync(join(project, 'CLAUDE.md'), new Date(), new Date());
    const startAfterChange = hook({ ...start, session_id: 'another' });
    const node = run(['-e', '0'], env, '');
    const ask = { ...chat, hook_event_name: 'UserPromptSubmit', prompt };
    const timed = {
      startAfterChange,
      node,
      start: hook(start),
      prompt: hook(ask),
      promptWithoutResident: hook({ ...ask, session_id: 'another' }, '--no-resident'),
    };
    if (!timed.start.output.includes('check number')) throw new Error('The start hook gave no rule.');
    if (number > 0) runs.push(timed);
    detail(Object.fromEntries(Object.entries(timed).map(([name, { ms }]) => [name, round(ms, 0)])));
  }
  const at = (name: keyof (typeof runs)[number], share: number): number =>
    quantile(
      runs.map((one) => one[name].ms),
      share,
    );
  const processor = (name: keyof (typeof runs)[number]): number =>
    runs.reduce((sum, one) => sum + one[name].processorMs, 0) / runs.length;
  const figuresOf = (name: keyof (typeof runs)[number]): object => ({
    medianMs: round(at(name, 0.5), 0),
    p95Ms: round(at(name, 0.95), 0),
    medianRatio: round(at(name, 0.5) / at('node', 0.5), 2),
    p95Ratio: round(at(name, 0.95) / at('node', 0.5), 2),
    processorRatio: round(processor(name) / processor('node'), 2),
  });
  const prompts = (having: RegExp): number => runs.filter(({ prompt }) => having.test(prompt.output)).length;
  return {
    ...Object.fromEntries(
      (['node', 'start', 'startAfterChange', 'prompt', 'promptWithoutResident'] as const).map((name) => [
        name,
        figuresOf(name),
      ]),
    ),
    prompts: runs.length,
    givenPassages: prompts(/From earlier chats/),
    byKeywordsAlone: prompts(/by keywords/),
  };
}

function run(args: string[], env: NodeJS.ProcessEnv, input: string): Run {
  const [before, started] = [childrenMs(), performance.now()];
  const { stdout, stderr } = spawnSync(process.execPath, args, { env, input, encoding: 'utf8' });
  return { ms: performance.now() - started, processorMs: childrenMs() - before, output: stdout + stderr };
}

/** The processor time of the children that have ended, in steps of 10 ms, so only its mean counts. Linux only. */
function childrenMs(): number {
  if (process.platform !== 'linux') return NaN;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1)?.split(' ') ?? [];
  return (Number(fields[13]) + Number(fields[14])) * 10;
}
