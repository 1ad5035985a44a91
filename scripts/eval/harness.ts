import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type * as Core from '../../src/app';
import type { Sunwell } from '../../src/app/api';
import type { TurnEvent } from '../../src/protocol/events';

export const ROOT = process.env.SUNWELL_BUILD ?? resolve(__dirname, '../..');
export const core = coreOf(ROOT);

/** The built one, so that what is measured is what ships. */
function coreOf(build: string): typeof Core {
  return createRequire(join(build, 'package.json'))('./dist/core.js') as typeof Core;
}

export interface Run {
  settings: Record<string, unknown>;
  miss(line: string): void;
}

export const NEVER = new AbortController().signal;

export function openSunwell(
  storage: string,
  settings: Record<string, unknown>,
  waitsForLearning = true,
  build = ROOT,
): Sunwell {
  const { parseSettings, createSunwell } = coreOf(build);
  const parsed = parseSettings(settings);
  return createSunwell({
    storage,
    installation: build,
    waitsForLearning,
    settings: () => parsed,
    log: () => undefined,
  });
}

/** Runs `work` on a Sunwell with an empty store, which is removed afterwards. */
export async function withFreshSunwell<T>(
  settings: Record<string, unknown>,
  work: (sunwell: Sunwell, storage: string) => Promise<T>,
  { waitsForLearning = true, build = ROOT } = {},
): Promise<T> {
  const storage = mkdtempSync(join(tmpdir(), 'sunwell-eval-'));
  const sunwell = openSunwell(storage, settings, waitsForLearning, build);
  try {
    await sunwell.preload({ withoutChatModel: true });
    const [problem] = (await sunwell.sidebar()).health.problems;
    if (problem) throw new Error(problem.message);
    return await work(sunwell, storage);
  } finally {
    await sunwell.dispose();
    rmSync(storage, { recursive: true, force: true });
  }
}

/** One turn and the work after it. */
export async function say(
  sunwell: Sunwell,
  session: string,
  text: string,
  { skipReply = true } = {},
): Promise<TurnEvent[]> {
  const events: TurnEvent[] = [];
  for await (const event of sunwell.runTurn(session, { text, skipReply }, NEVER)) {
    if (event.type === 'error') throw new Error(event.problem.message);
    events.push(event);
  }
  await sunwell.settle();
  return events;
}

export function readJsonLines(path: string): unknown[] {
  const lines = new TextDecoder().decode(readFileSync(path)).split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line) as unknown);
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function round(value: number, digits = 3): number {
  return Number(value.toFixed(digits));
}
