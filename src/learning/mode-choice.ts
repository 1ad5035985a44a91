import type { Session } from '../archive/session';
import { terms } from '../base/terms';
import { MINUTE } from '../base/time';
import type { Mode } from '../base/vocabulary';
import { isBuiltIn } from '../style/modes';
import type { Prose } from '../archive/own-prose';

export const SESSION_IDLE_MS = 30 * MINUTE;

export interface ModeClues {
  /** Locked, or named by this message's command. */
  chosen?: Mode;
  /** By a trigger or by the tagger. */
  detected?: Mode;
  /** Whether the tagger was not ready, so that nothing can tell if a review or a brainstorm goes on. */
  isUnread: boolean;
}

/** The user's choice, else detection, else the mode in force until the topic moves on. */
export function chooseMode({ chosen, detected, isUnread }: ModeClues, prose: Prose, session: Session, now: Date): Mode {
  const named = chosen ?? detected;
  if (named) return named;
  const last = session.turns.at(-1);
  if (!last || session.isModeReleased || now.getTime() - Date.parse(last.at) > SESSION_IDLE_MS) return 'general';
  if (MOVES_ON.test(prose.text)) return 'general';
  const isUnknown = isUnread && isBuiltIn(last.mode);
  return isUnknown || staysOnTopic(prose.text, `${last.text}\n${last.reply?.text ?? ''}`) ? last.mode : 'general';
}

const POINTS_BACK =
  /^(?:and|also|but|what about|how about)\b|\b(?:(?:first|second|third|last|that|this|next|other) (?:one|idea|option|point|finding|file)|(?:any|some|few|give me) more|(?:anything|what) else|(?:fix|explain|expand on|elaborate on) (?:it|that|those|them)|you (?:said|mentioned|suggested|found))\b/i;
const MOVES_ON =
  /\b(?:unrelated|(?:different|new|another|separate) (?:topic|question|subject|thing)|moving on|chang(?:e|ing) (?:of |the )?(?:topic|subject))\b/i;

function staysOnTopic(prose: string, lastExchange: string): boolean {
  const said = [...new Set(terms(prose))];
  const before = new Set(terms(lastExchange.slice(0, 8000)));
  return (
    said.length <= 1 || POINTS_BACK.test(prose) || said.filter((term) => before.has(term)).length * 2 >= said.length
  );
}
