import type { Shown } from '../archive/withholding';
import { sentences } from '../base/text';
import { standingFacts } from '../facts/standing-facts';
import { type Goal, staleFromMs, statusOf } from '../goals/goal';
import type { Uses } from '../knowledge/services';
import { memoriesShown, type View } from '../knowledge/view';
import { NO_IDENTITY } from '../style/identity-store';
import { resolveStyle } from '../style/style';
import { type Instructed, NOT_INSTRUCTED } from './instructed';
import { keyOf, type Line, lineOf, within } from './lines';

/** What holds in every chat, whatever it is about. */
export interface Brief {
  lines: Line[];
  /** Its goals and the wishes behind its style, which no passage need say again. */
  shown: Shown['memories'];
  /** When time alone may change it: at the day's end, as rules do, or when a goal goes stale. */
  holdsUntilMs: number;
}

/** About 1,500 tokens in all. A rule that finds no room comes with the prompt that it bears on. */
const BYTES = { style: 1200, goals: 600, all: 6000 };
const MOST_GOALS = 3;

/** `onDamage` is told of a file that cannot be read, and the brief goes without it. */
export async function briefOf(
  services: Uses<'clock' | 'settings'>,
  view: View,
  onDamage: (error: unknown) => void,
  instructed: Instructed = NOT_INSTRUCTED,
): Promise<Brief> {
  const now = services.clock.now();
  const orNone = <T>(reading: Promise<readonly T[]>): Promise<readonly T[]> =>
    reading.catch((error: unknown) => (onDamage(error), []));
  const [identity, facts, agenda] = await Promise.all([
    view.isInformed && services.settings()['identity.enabled'] ? view.identity(onDamage) : undefined,
    orNone(view.facts()),
    orNone(view.agenda(now)),
  ]);
  const guide = identity && resolveStyle(identity, 'general', now).guide;
  const style = (guide ? [...sentences(guide.text), ...guide.overflow] : [])
    .filter((text) => !instructed.says(text))
    .map((text): Line => ({ section: 'style', text, gift: { kind: 'style', key: keyOf('style', text) } }));
  const goals = agenda.filter((goal) => statusOf(goal, now) === 'active').slice(0, MOST_GOALS);
  const { userContext, preferences } = standingFacts(facts);
  const standing = [...userContext, ...preferences].filter((fact) => !instructed.has(fact)).map(lineOf);
  const lines = [...within(BYTES.style, style), ...within(BYTES.goals, goals.map(goalLine)), ...standing];
  return {
    lines: within(BYTES.all, lines),
    shown: memoriesShown([], goals, identity ?? NO_IDENTITY),
    holdsUntilMs: Math.min(new Date(now).setHours(24, 0, 0, 0), ...goals.map(staleFromMs)),
  };
}

function goalLine({ id, text, nextAction }: Goal): Line {
  const whole = nextAction ? `${text}. Next: ${nextAction}` : text;
  return { section: 'goals', text: whole, gift: { kind: 'goal', id, key: keyOf(id, whole) } };
}
