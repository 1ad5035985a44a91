import type { Mode } from '../base/vocabulary';
import type { ModeDefinition, Triggers } from '../identity/modes';
import { type Glance, glance, NOTHING_SEEN } from '../learning/glance';
import { detectLanguage, languageOfChat } from '../learning/language';
import { ownProse, type Prose, unquoted } from '../learning/own-prose';
import type { Services } from '../learning/services';
import type { Session } from '../memory/session';
import { chooseMode } from './mode-choice';

export interface Reading {
  mode: Mode;
  /** Wishes in this very message, which hold for its own reply. */
  wishes: Glance['wishes'];
}

export interface ModeOptions {
  modes: readonly ModeDefinition[];
  triggers: Triggers;
  chosen?: Mode;
}

/** What can be told of a message before its reply, with no generative call and no wait for the tagger to load. */
export async function readMessage(
  services: Services,
  prose: Prose,
  session: Session,
  options: ModeOptions,
): Promise<Reading> {
  const { tagger, clock, log } = services;
  const { modes, triggers, chosen } = options;
  const language =
    detectLanguage(prose.text) ?? languageOfChat(session.turns.slice(-3).map(({ text }) => ownProse(text).text));
  const own = modes.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name }) => name);
  const seen =
    tagger.isLoaded && language === 'en'
      ? await glance(prose, tagger, { chosen, own }).catch(
          (error: unknown) => void log(`The tagger failed: ${String(error)}`),
        )
      : undefined;
  const detected = triggers.match(modes, unquoted(prose)) ?? seen?.mode;
  const mode = chooseMode({ chosen, detected, wasRead: seen !== undefined }, prose, session, clock.now());
  // A mode that the user has removed since the last turn is no longer in force.
  const known = modes.some(({ name }) => name === mode) ? mode : 'general';
  return {
    mode: known,
    wishes: (seen ?? NOTHING_SEEN).wishes.filter((wish) => [known, 'general'].includes(wish.mode)),
  };
}
