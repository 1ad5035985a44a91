import type { Destination } from '../base/chat';
import { SunwellError } from '../base/problem';
import type { Settings } from '../base/settings';

export interface InstalledModel {
  name: string;
  destination: Destination;
  kind: 'chat' | 'embedding';
  /** In billions; 0 if unknown. */
  parameters: number;
  /** The longest window that it was trained for. */
  maxContext: number;
  canUseTools: boolean;
}

export const DEFAULT_MODEL = 'qwen3:1.7b';
export const DEFAULT_EMBEDDING_MODEL = 'all-minilm';

/** Ollama tells a model's size only once the download is under way. */
const DOWNLOAD_SIZES = new Map([
  [DEFAULT_MODEL, '1.4 GB'],
  [DEFAULT_EMBEDDING_MODEL, '46 MB'],
]);

/** Smaller models get facts wrong. */
const SMALLEST_FOR_EXTRACTION = 1.2;
/** Larger ones keep people waiting on a laptop, so they answer only when chosen or when there is nothing else. */
const LARGEST_FOR_CHAT = 15;

export interface ModelChoice {
  chat: string;
  extraction: string;
  embedding: string;
}

/** The settings, and where they are empty, what the user already has before anything that needs a download. */
export function chooseModels(settings: Settings, installed: readonly InstalledModel[]): ModelChoice {
  const smallestFirst = installed
    .filter(({ kind, destination }) => kind === 'chat' && !destination.id.startsWith('Ollama cloud'))
    .sort((a, b) => a.parameters - b.parameters);
  const best = smallestFirst.findLast(({ parameters }) => parameters <= LARGEST_FOR_CHAT) ?? smallestFirst[0];
  const extractor =
    findModel(smallestFirst, DEFAULT_MODEL) ??
    smallestFirst.find(({ parameters }) => parameters >= SMALLEST_FOR_EXTRACTION);
  const embedder = findModel(installed, DEFAULT_EMBEDDING_MODEL) ?? installed.find(({ kind }) => kind === 'embedding');
  const extraction = settings.extractionModel || (extractor?.name ?? DEFAULT_MODEL);
  return {
    chat: settings.model || (best?.name ?? extraction),
    extraction,
    embedding: settings.embeddingModel || (embedder?.name ?? DEFAULT_EMBEDDING_MODEL),
  };
}

export function findModel(installed: readonly InstalledModel[], name: string): InstalledModel | undefined {
  const tagged = (model: string): string => model.toLowerCase().replace(/:latest$/, '');
  return installed.find((model) => tagged(model.name) === tagged(name));
}

export function missingModel(name: string): SunwellError {
  const size = DOWNLOAD_SIZES.get(name);
  return new SunwellError({
    kind: 'model-missing',
    message: `Ollama does not have the model ${name}. Download it, or run "ollama pull ${name}".`,
    fix: { kind: 'download', label: `Download ${name}${size ? ` (${size})` : ''}`, models: [name] },
  });
}
