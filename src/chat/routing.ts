import type { Settings } from '../base/settings';
import { styleKey } from '../style/observation';
import type { ResolvedStyle } from '../style/style';

export interface Route {
  model: string;
  reason: string;
}

const CODE = /`|[;{}]\s*$|\w\(|\w\.\w{1,4}:\d|=>|::/m;
const TECHNICAL_WORD =
  /\b(?:algorithm|api|async|bug|cache|class|code|compil\w+|complexity|concurren\w+|database|deadlock|debug\w*|deploy\w*|error|exception|function|git|http|implement\w*|index|kernel|lock|memory|mutex|pointer|protocol|query|race|refactor\w*|regex|schema|server|sql|stack|test|thread|type|variable)s?\b/i;

/** Chooses between the user's configured models by who they are. Nothing, unless they configured one that fits. */
export function route(message: string, style: ResolvedStyle, settings: Settings): Route | undefined {
  const strong = settings['routing.strongModel'];
  const fast = settings['routing.fastModel'];
  const isTechnical =
    style.mode.name === 'code-review' || CODE.test(message.slice(0, 4000)) || TECHNICAL_WORD.test(message);
  if (strong && isTechnical && style.profile.values.some((value) => /precis/i.test(value))) {
    return { model: strong, reason: 'you value precision, and this is a technical question' };
  }
  const styles = style.preferences.map(styleKey);
  const seemsTerse = styles.includes('other:terse') || /\bterse\b/i.test(style.profile.tone);
  const isTerse = styles.includes('length:brief') || (seemsTerse && !styles.includes('length:detailed'));
  return fast && isTerse ? { model: fast, reason: 'you like it terse' } : undefined;
}
