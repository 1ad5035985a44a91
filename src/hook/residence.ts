// A hook's side of the resident: finding it, asking it, and starting it.
import { askLocally } from '../models/local-socket';
import { ageOf, readScratch, shortHash, writeScratch } from '../storage/scratch';
import type { Answer, Request } from './answer';
import { DEADLINE_MS } from './deadline';
import { detach } from './detach';
import { environment, hookFile } from './prepared';

export interface Reply {
  answer?: Answer;
  log: string[];
}

/** A resident that has not said where it listens by then has failed. */
const STARTS_WITHIN_MS = 60_000;

/** It is empty while the resident starts. Each version and environment has its own. */
export function addressFile(storage: string): string {
  const { OLLAMA_HOST, SUNWELL_OLLAMA_TOKEN } = process.env;
  return hookFile(
    storage,
    `resident-${shortHash(JSON.stringify([environment(), OLLAMA_HOST, Boolean(SUNWELL_OLLAMA_TOKEN)]))}`,
  );
}

/** Nothing if there is no resident, or it fails. The hook then has time left to do the work itself. */
export async function askResident(request: Request): Promise<Reply | undefined> {
  const address = mayUse(request) && readScratch(addressFile(request.storage))?.toString();
  if (!address) return undefined;
  return askLocally(address, JSON.stringify(request), DEADLINE_MS / 2)
    .then((text) => JSON.parse(text) as Reply)
    .catch(() => undefined);
}

/** `hasFailed` replaces one that does not answer. */
export function startResident(request: Request, hasFailed: boolean): void {
  const file = addressFile(request.storage);
  const isThere = readScratch(file)?.length ? !hasFailed : ageOf(file) < STARTS_WITHIN_MS;
  if (!mayUse(request) || isThere || !writeScratch(file, '')) return;
  detach('reside', { ...request, event: { ...request.event, prompt: '' } });
}

/** Windows has no folder that could keep a socket private. */
function mayUse({ flags }: Request): boolean {
  return flags.mayReside && process.platform !== 'win32';
}
