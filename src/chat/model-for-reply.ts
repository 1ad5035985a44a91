import type { ChatModel } from '../base/chat';
import type { Uses } from '../knowledge/services';
import type { Catalogue, WarmableModel } from '../models/catalogue';
import { missingModel } from '../models/model-choice';
import type { TurnInput } from '../protocol/events';
import type { ResolvedStyle } from '../style/style';
import { route } from './routing';

export interface ModelForReply {
  model: ChatModel & Partial<WarmableModel>;
  routingReason?: string;
}

/** The model that the user picked, else the one that routing finds, else the default. */
export async function chooseModel(
  services: Uses<'ollamas' | 'settings'>,
  { model: picked, text, skipReply }: TurnInput,
  style: ResolvedStyle | undefined,
  listing: Promise<Catalogue>,
  warn: (error: unknown) => void,
): Promise<ModelForReply> {
  if (typeof picked === 'object') return { model: picked };
  // Showing a prompt needs no model, so it also works with Ollama down.
  const catalogue = skipReply ? await listing.catch(() => services.ollamas.emptyCatalogue()) : await listing;
  const routed = picked || !style ? undefined : route(text, style, services.settings());
  if (routed && catalogue.has(routed.model)) {
    return { model: catalogue.chatModel(routed.model), routingReason: routed.reason };
  }
  if (routed) warn(missingModel(routed.model));
  return { model: catalogue.chatModel(picked, { mayBeMissing: skipReply }) };
}
