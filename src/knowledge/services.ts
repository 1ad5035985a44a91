import type { Destination } from '../base/chat';
import type { Clock } from '../base/ids';
import { SunwellError } from '../base/problem';
import type { Settings } from '../base/settings';
import type { Device } from '../character/attestation';
import type { SoulFiles } from '../character/soul-files';
import type { Catalogue, ExpectedPrompt, Ollamas } from '../models/catalogue';
import { approve, type Approved, type Embedder, type LearningModel } from '../models/ports';
import type { Scheduler } from '../models/scheduler';
import type { Tagger } from '../models/tagger/port';
import type { Telemetry } from '../telemetry/telemetry';
import type { Knowledge } from './knowledge';

export interface Privacy {
  isPaused: boolean;
  /** The destinations that may receive what was learned. */
  consents: readonly string[];
}

/** What a reply and the work after it are given. It is for one person, and does not say that there are others. */
export interface Services {
  knowledge: Knowledge;
  telemetry: Telemetry;
  ollamas: Ollamas;
  scheduler: Scheduler;
  tagger: Tagger;
  souls: SoulFiles;
  /** Absent where the host has no secrets, and so can sign nothing. */
  device?: Device;
  clock: Clock;
  settings(): Settings;
  /** Read anew at each use, so that a pause or a revocation in another window holds at once. */
  privacy(): Promise<Privacy>;
  /** Lets background work keep an open chat in the model's cache. */
  expectedPrompt?(catalogue: Catalogue): Promise<ExpectedPrompt | undefined>;
  log(line: string): void;
}

export async function learningModel(services: Services, signal: AbortSignal): Promise<LearningModel> {
  const catalogue = await services.ollamas.catalogue(signal);
  // What keeps a chat from starting is for its reply to report, and holds up no learning.
  const generator = catalogue.generator(await services.expectedPrompt?.(catalogue).catch(() => undefined));
  const model = approve(generator, (await services.privacy()).consents);
  if (!model) throw needsConsent(generator.destination, 'learn from your messages there');
  return model;
}

export async function approvedEmbedder(
  services: Services,
  catalogue: Catalogue | undefined,
): Promise<Approved<Embedder> | undefined> {
  const embedder = catalogue?.embedder();
  return embedder && approve(embedder, (await services.privacy()).consents);
}

export function needsConsent({ id }: Destination, purpose: string): SunwellError {
  return new SunwellError({
    kind: 'consent',
    message: `${id} is not on this machine, so Sunwell will not ${purpose} until you allow it.`,
    fix: { kind: 'consent', label: `Allow ${id}`, destination: id },
  });
}

/** The tagger, loaded; or nothing, when its encoder is missing or damaged and the model must do without. */
export async function loadedTagger(services: Services): Promise<Tagger | undefined> {
  const { tagger } = services;
  const isLoaded = await tagger.load().catch((error: unknown) => {
    services.log(`The tagger did not load: ${String(error)}`);
    return false;
  });
  return isLoaded ? tagger : undefined;
}
