import type { Session } from '../archive/session';
import { mean } from '../character/accumulation';
import { measureCoherence } from '../character/coherence';
import type { Exemplar } from '../character/exemplar';
import { bestExemplars, cumulativeContext, reinforcementFor } from '../character/grounding';
import type { Soul } from '../character/soul';
import { usable } from '../character/verification';
import { upToDate, type Uses } from '../knowledge/services';
import type { Basis } from '../knowledge/terms';
import type { View } from '../knowledge/view';
import { personaInForce } from './persona-in-force';
import { isAnswered, utteranceAt } from './scorable';

/** What keeps the persona steady. */
export interface Grounding {
  /** For the system message, so the same for a whole chat. */
  exemplars: readonly string[];
  /** Rides in this one message. Mostly empty. */
  reinforcement: string;
}

export const NO_GROUNDING: Grounding = { exemplars: [], reinforcement: '' };

const MOST_CHATS = 100;
/** A long chat is judged by its end. */
const JUDGED_REPLIES = 10;

/** Chooses a chat's exemplars once, so that its system message stays the same while the library changes. */
export class Grounder {
  private readonly chosen = new Map<string, { exemplars: Exemplar[]; basis: Basis }>();

  constructor(private readonly services: Uses<'device' | 'knowledge' | 'settings' | 'souls'>) {}

  /** `session` is the chat before the message that is being answered. */
  async of(session: Session, view: View): Promise<Grounding> {
    const settings = this.services.settings();
    const { 'persona.expression': expression, 'persona.grounding': grounding } = settings;
    if (!view.isInformed || !settings['persona.enabled'] || grounding === 'none') return NO_GROUNDING;
    const basis = await this.services.knowledge.basis();
    const persona = await personaInForce(await upToDate(this.services));
    if (persona.suspension) return NO_GROUNDING;

    // A chat that is resumed in another window goes on with what there was when it began.
    const began = session.turns[0]?.at;
    const earlier = (): Exemplar[] => usable(persona).filter(({ timestamp }) => !began || timestamp < began);
    const key = `${expression} ${session.id}`;
    const known = this.chosen.get(key) ?? { exemplars: bestExemplars(earlier(), expression), basis };
    const stands = await known.basis.stands();
    // Only what the user has taken back leaves a chat. One that was pruned is where no forgetting would have found it.
    const isStored = ({ text }: Exemplar): boolean => persona.exemplars.some(({ exemplar }) => exemplar.text === text);
    const exemplars = known.exemplars.filter(
      (exemplar) => persona.statusOf(exemplar) === 'signed' && (stands || isStored(exemplar)),
    );
    this.chosen.delete(key);
    this.chosen.set(key, { exemplars, basis });
    for (const oldest of [...this.chosen.keys()].slice(0, -MOST_CHATS)) this.chosen.delete(oldest);

    const { name, soul } = persona;
    return {
      exemplars: [cumulativeContext(name, expression, grounding === 'exemplars' ? exemplars : [])],
      reinforcement: reinforcementFor(session.turns.length, () => meanD9(session, soul), name, expression),
    };
  }
}

/** By the reply's record. Warming asks first, so a message finds them here. */
const knownScores = new WeakMap<object, { soul: string; d9: number }>();

function meanD9(session: Session, soul: Soul): number {
  const judged = session.turns.slice(-JUDGED_REPLIES).filter(isAnswered);
  const scores = judged.map((turn) => {
    const record = turn.reply ?? turn;
    const known = knownScores.get(record);
    if (known?.soul === soul.text) return known.d9;
    const { d9 } = measureCoherence(utteranceAt(session, session.turns.indexOf(turn)), soul);
    knownScores.set(record, { soul: soul.text, d9 });
    return d9;
  });
  return scores.length > 0 ? mean(scores) : 1;
}
