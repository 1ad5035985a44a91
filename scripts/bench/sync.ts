import { execFile, execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { AGENTS } from '../../src/base/agents';
import { derivedId } from '../../src/base/ids';
import { Connections } from '../../src/connections/connections';
import { userFolder } from '../../src/knowledge/users';
import { NO_FOLDER } from '../../src/project/workspaces';
import { core, quantile, ROOT, round } from '../eval/harness';
import { labelledMessages } from './footprint/labelled-messages';
import { withLaboratory } from './footprint/laboratory';
import { type Histories, LAST_WORD, writeHistories } from './footprint/simulated-histories';
import type { BenchOptions } from './options';

const BYTES = 200e6;
const TURNS = 100_000;
const PROJECTS = 11;
const ROUNDS = 3;

interface Cost {
  ms: number;
  processorMs: number;
  peakMb: number;
}

const REPORT_COST = `process.on('exit', () => require('node:fs').writeSync(2, JSON.stringify(process.resourceUsage())));`;
const PARSE_ALL = `
  const fs = require('node:fs');
  for (const name of fs.readdirSync(process.argv[1], { recursive: true }).filter((one) => one.endsWith('.jsonl')))
    for (const line of fs.readFileSync(process.argv[1] + '/' + name, 'utf8').split('\\n')) if (line) JSON.parse(line);`;

/** Times `sunwell sync --no-learn` against a bare parse of the same files. Each is a whole process, start-up included. */
export function benchSync({ facts = 1000, detail }: BenchOptions): Promise<object> {
  return withLaboratory(async (laboratory) => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sunwell-bench-')));
    try {
      const stored = await laboratory.simulate({ turns: TURNS, days: 365, facts, messages: labelledMessages() });
      const histories = await prepare(folder, stored);
      const rounds: Record<string, Cost>[] = [];
      // In turns, so that a busy spell of the machine falls on all alike.
      while (rounds.length < ROUNDS) detail((rounds[rounds.length] = await measure(folder, stored, laboratory.host)));
      return summary(histories, rounds);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  });
}

/** The stored turns become the first project's, and the ledger is as long as if they had all been imported. */
export async function prepare(folder: string, storage: string): Promise<Histories> {
  const projects = Array.from({ length: PROJECTS }, (_, number) => join(folder, `project-${number}`));
  for (const project of projects) execFileSync('git', ['init', '--quiet', project]);
  const register = join(storage, 'workspaces.json');
  writeFileSync(register, readFileSync(register, 'utf8').replace(`"${NO_FOLDER}"`, JSON.stringify(projects[0])));
  const user = userFolder(storage, 'default');
  const turns = Array.from({ length: TURNS }, (_, number) => derivedId(String(number)));
  writeFileSync(join(user, 'imported.jsonl'), `{"version":1}\n${JSON.stringify({ turns })}\n`);
  for (const agent of AGENTS) {
    const home = join(folder, 'histories', agent);
    await new Connections(user).set(agent, {
      at: new Date().toISOString(),
      home,
      leftOut: [],
      getsPersonalFacts: false,
    });
  }
  writeFileSync(join(folder, 'cost.cjs'), REPORT_COST);
  return writeHistories(join(folder, 'histories'), projects, BYTES);
}

export async function measure(folder: string, storage: string, host: string): Promise<Record<string, Cost>> {
  const run = async (...words: string[]): Promise<Cost> => {
    const started = performance.now();
    const { stderr } = await promisify(execFile)(process.execPath, ['-r', join(folder, 'cost.cjs'), ...words]);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr) as NodeJS.ResourceUsage;
    return {
      ms: performance.now() - started,
      processorMs: (userCPUTime + systemCPUTime) / 1000,
      peakMb: maxRSS / 1024,
    };
  };
  const command = [
    join(ROOT, 'dist/cli.js'),
    '--storage',
    storage,
    '--workspace',
    join(folder, 'project-0'),
    '--host',
    host,
  ];
  // The index knows a log by its inode, so only what a sync adds or rewrites is put back afterwards.
  const undo = snapshotOf(storage, join(folder, 'before'));
  const parse = await run('-e', PARSE_ALL, join(folder, 'histories'));
  const first = await run(...command, 'sync', '--no-learn');
  const again = await run(...command, 'sync', '--no-learn');
  const start = await run(...command, '--version');
  const inEditor = await lookAgain(storage, join(folder, 'project-0'), host);
  undo();
  return { parse, first, again, start, inEditor };
}

/** What a window that is open already pays for a look. It also checks that the last prompt can be found. */
async function lookAgain(storage: string, project: string, host: string): Promise<Cost> {
  const settings = core.parseSettings({ host });
  const workspace = { uri: pathToFileURL(project).href };
  const sunwell = core.createSunwell({
    storage,
    workspace,
    installation: ROOT,
    settings: () => settings,
    log: () => undefined,
  });
  try {
    await sunwell.sync();
    const [used, started] = [process.cpuUsage(), performance.now()];
    const { read } = await sunwell.sync();
    const [ms, { user, system }] = [performance.now() - started, process.cpuUsage(used)];
    const [found] = await sunwell.search(LAST_WORD, 1);
    if (read > 0 || !found?.text.includes(LAST_WORD))
      throw new Error('The first sync did not make all of it searchable.');
    return { ms, processorMs: (user + system) / 1000, peakMb: NaN };
  } finally {
    await sunwell.dispose();
  }
}

function snapshotOf(storage: string, copy: string): () => void {
  const isOwnLog = (path: string): boolean => basename(dirname(path)) === 'sessions';
  const files = (): string[] =>
    readdirSync(storage, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  cpSync(storage, copy, { recursive: true, preserveTimestamps: true, filter: (path) => !isOwnLog(path) });
  return () => {
    for (const path of files()) if (!isOwnLog(path)) rmSync(path);
    cpSync(copy, storage, { recursive: true, preserveTimestamps: true });
    rmSync(copy, { recursive: true });
  };
}

export function summary({ bytes, chats, prompts, typedBytes }: Histories, rounds: Record<string, Cost>[]): object {
  const median = (name: string, unit: keyof Cost): number =>
    quantile(
      rounds.map((one) => one[name]?.[unit] ?? NaN),
      0.5,
    );
  const figures = (unit: 'ms' | 'processorMs'): object => ({
    ...Object.fromEntries(Object.keys(rounds[0] ?? {}).map((name) => [name, round(median(name, unit), 0)])),
    firstToParse: round(median('first', unit) / median('parse', unit), 2),
    againToFirst: round(median('again', unit) / median('first', unit), 3),
    inEditorToFirst: round(median('inEditor', unit) / median('first', unit), 3),
  });
  return {
    megabytes: round(bytes / 1e6, 0),
    chats,
    prompts,
    typedShare: round(typedBytes / bytes, 4),
    storedTurns: TURNS,
    ms: figures('ms'),
    processorMs: figures('processorMs'),
    peakMb: round(Math.max(...rounds.map(({ first }) => first?.peakMb ?? NaN)), 0),
  };
}
