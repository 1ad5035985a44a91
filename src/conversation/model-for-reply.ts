import type { ChatModel } from '../base/chat';
import { SunwellError } from '../base/problem';
import type { ResolvedStyle } from '../identity/style';
import type { Services } from '../learning/services';
import type { Catalogue } from '../models/catalogue';
import { missingModel } from '../models/model-choice';
import type { TurnInput } from '../protocol/events';
import { route } from './routing';

export interface ModelForReply {
  model: ChatModel;
  /** Absent when Ollama is down and the reply does not need it. */
  catalogue?: Catalogue;
  routingReason?: string;
}

/** The model that the user picked, else the one that routing finds, else the default. */
export async function chooseModel(
  services: Services,
  { model: picked, text, skipReply }: TurnInput,
  style: ResolvedStyle | undefined,
  warn: (error: unknown) => void,
  signal: AbortSignal,
): Promise<ModelForReply> {
  const listing = services.ollamas.catalogue(signal);
  if (typeof picked === 'object') return { model: picked, catalogue: await listing.catch(() => undefined) };
  // Showing a prompt needs no model, so it also works with Ollama down.
  const catalogue = skipReply ? await listing.catch(() => services.ollamas.emptyCatalogue()) : await listing;
  const routed = picked || !style ? undefined : route(text, style, services.settings());
  if (routed && catalogue.has(routed.model)) {
    return { model: catalogue.chatModel(routed.model), catalogue, routingReason: routed.reason };
  }
  if (routed) warn(missingModel(routed.model));
  return { model: catalogue.chatModel(picked, { mayBeMissing: skipReply }), catalogue };
}

export function emptyReply({ name }: ChatModel): SunwellError {
  return new SunwellError({
    kind: 'model-failed',
    message: `${name} answered with nothing.`,
    fix: { kind: 'retry', label: 'Try Again' },
  });
}
