import { terms } from '../base/terms';
import { MINUTE } from '../base/time';
import type { Mode } from '../base/vocabulary';
import type { Prose } from '../learning/own-prose';
import type { Session } from '../memory/session';

export const SESSION_IDLE_MS = 30 * MINUTE;

export interface ModeClues {
  /** Locked, or named by this message's command. */
  chosen?: Mode;
  /** By a trigger or by the tagger. */
  detected?: Mode;
  /** False when the tagger could not read the message, which then changes nothing. */
  wasRead: boolean;
}

/** The user's choice, else detection, else the mode in force until the topic moves on. */
export function chooseMode({ chosen, detected, wasRead }: ModeClues, prose: Prose, session: Session, now: Date): Mode {
  const named = chosen ?? detected;
  if (named) return named;
  const last = session.turns.at(-1);
  if (!last || session.isModeReleased || now.getTime() - Date.parse(last.at) > SESSION_IDLE_MS) return 'general';
  return !wasRead || staysOnTopic(prose.text, `${last.text}\n${last.reply?.text ?? ''}`) ? last.mode : 'general';
}

const POINTS_BACK =
  /^(?:and|also|but|what about|how about)\b|\b(?:(?:first|second|third|last|that|this|next|other) (?:one|idea|option|point|finding|file)|(?:any|some|few|give me) more|(?:anything|what) else|you (?:said|mentioned|suggested|found))\b/i;
const MOVES_ON =
  /\b(?:unrelated|(?:different|new|another|separate) (?:topic|question|subject|thing)|moving on|chang(?:e|ing) (?:of |the )?(?:topic|subject))\b/i;

function staysOnTopic(prose: string, lastExchange: string): boolean {
  if (MOVES_ON.test(prose)) return false;
  const said = [...new Set(terms(prose))];
  const before = new Set(terms(lastExchange.slice(0, 8000)));
  return (
    said.length <= 1 || POINTS_BACK.test(prose) || said.filter((term) => before.has(term)).length * 2 >= said.length
  );
}
