import type { Session } from '../archive/session';
import type { Mode, Mood } from '../base/vocabulary';
import type { Uses } from '../knowledge/services';
import type { ModeDefinition, Triggers } from '../style/modes';
import { traitKey } from '../style/observation';
import { type Glance, glance } from './glance';
import { languageIn } from './language';
import { chooseMode } from './mode-choice';
import { type Prose, unquoted } from '../archive/own-prose';
import { sentimentOf } from './signals';

export interface FirstLook {
  mode: Mode;
  /** Whether the user chose `mode` by hand, which binds their wishes to it. */
  isModeChosen: boolean;
  mood: Mood;
  /** Wishes in this very message, which hold for its own reply. */
  wishes: Glance['wishes'];
}

export interface ModeOptions {
  modes: readonly ModeDefinition[];
  triggers: Triggers;
  chosen?: Mode;
}

/** What can be told of a message before its reply, with no generative call and no wait for the tagger to load. */
export async function firstLook(
  services: Uses<'clock' | 'log' | 'tagger'>,
  prose: Prose,
  session: Session,
  options: ModeOptions,
): Promise<FirstLook> {
  const { tagger, clock } = services;
  const { modes, triggers } = options;
  // A mode that the user has removed since it was locked or entered is no longer in force.
  const existing = (mode: Mode | undefined): Mode | undefined => modes.find(({ name }) => name === mode)?.name;
  const chosen = existing(options.chosen);
  const language = languageIn(prose.text, session.turns);
  const own = modes.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name }) => name);
  const seen =
    tagger.isLoaded && language === 'en'
      ? await glance(prose, tagger, { chosen, own }).catch(
          (error: unknown) => void services.log(`The tagger failed: ${String(error)}`),
        )
      : undefined;
  const clues = {
    chosen,
    detected: triggers.match(modes, unquoted(prose)) ?? seen?.mode,
    isUnread: !seen && language === 'en',
  };
  const mode = existing(chooseMode(clues, prose, session, clock.now())) ?? 'general';
  const mood = sentimentOf(prose) < 0 ? 'frustrated' : (seen?.mood ?? 'neutral');
  return { mode, mood, isModeChosen: chosen !== undefined, wishes: holdingIn(mode, seen?.wishes ?? []) };
}

/** One wish for each trait: the mode's before the general one, and then the last that was said. */
function holdingIn(mode: Mode, wishes: Glance['wishes']): Glance['wishes'] {
  const weakestFirst = ['general', mode].flatMap((name) => wishes.filter((wish) => wish.mode === name));
  return [...new Map(weakestFirst.map((wish) => [traitKey(wish), wish])).values()];
}
