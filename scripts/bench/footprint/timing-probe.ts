import type { Tagger } from '../../../src/models/tagger/port';
import { quantile } from '../../eval/harness';
import { Traffic } from '../traffic';
import { CHAT, NAME_TO_LEARN, openWindow, refreshSidebar } from './probed-window';

export interface Timings {
  /** From the start of the process until a chat is ready, the background work is done and the sidebar has its view. */
  startMs: number;
  /** The same in processor time, which other work on the machine changes less. */
  startProcessorMs: number;
  /** From the first message to its request, with whatever is read on first use. */
  firstRequestMs: number;
  requestMs: number;
  /** From a message until the work after its reply is done. */
  turnMs: number;
  sidebarMs: number;
}

/** The real one costs the same in any store, and would hide a difference. This one takes "We use…" for a fact. */
const INSTANT_TAGGER: Tagger = {
  isLoaded: true,
  load: () => Promise.resolve(true),
  tag(text) {
    const sure = <const Value>(value: Value): { value: Value; probability: number } => ({ value, probability: 1 });
    const fact = { start: 0, end: text.length, label: 'fact', probability: 1, personal: 0 } as const;
    const spans = text.startsWith('We use') ? [{ ...fact, topic: sure('other'), boundTo: sure('general') }] : [];
    return Promise.resolve({ spans, mode: sure('general'), mood: sure('neutral') });
  },
  compare: (earlier) => Promise.resolve(earlier.map(() => ({ same: 0, replaces: 0, apart: 1 }))),
  dispose: () => Promise.resolve(),
};

async function main(): Promise<Timings> {
  const traffic = new Traffic(1000);
  const sunwell = openWindow(INSTANT_TAGGER);
  const session = sunwell.newSession();
  await sunwell.preload({ session });
  await refreshSidebar(sunwell);
  const startMs = performance.now();
  const { user, system } = process.cpuUsage();
  const startProcessorMs = (user + system) / 1000;

  const [requests, turns, refreshes]: [number[], number[], number[]] = [[], [], []];
  for (const text of CHAT) {
    const started = performance.now();
    requests.push((await traffic.timeTurn(sunwell, session, text)).ownMs);
    await sunwell.settle();
    const settled = performance.now();
    await refreshSidebar(sunwell);
    turns.push(settled - started);
    refreshes.push(performance.now() - settled);
  }
  const { total } = await sunwell.memories({ search: NAME_TO_LEARN, offset: 0, limit: 1 });
  await sunwell.dispose();
  if (total === 0) throw new Error('The fact was not learned, so the turns were not timed in full.');
  const median = (times: number[]): number => quantile(times, 0.5);
  const [firstRequestMs = NaN] = requests;
  return {
    startMs,
    startProcessorMs,
    firstRequestMs,
    requestMs: median(requests),
    turnMs: median(turns),
    sidebarMs: median(refreshes),
  };
}

void main().then((timings) => console.log(JSON.stringify(timings)));
