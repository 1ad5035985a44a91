import { IMPORT_SESSION } from '../archive/session';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { momentOf } from '../base/time';
import { planFacts } from '../facts/commit-facts';
import type { Mention } from '../facts/fact';
import { receiptsOf } from '../knowledge/receipts';
import { quickComparer } from '../knowledge/searching';
import type { Uses } from '../knowledge/services';
import { storable, toldNow } from '../knowledge/told';
import { reversalOf, withWayBack } from '../knowledge/ways-back';
import type { Receipt } from '../protocol/events';
import type { Habit } from './habits';
import { MOST_QUOTES } from './rows';
import type { Saying } from './sayings';

/** Makes a habit a rule of this project, as it is proposed or in the user's `wording`, with its quotes as the evidence. */
export async function acceptHabit(
  services: Uses<'clock' | 'knowledge' | 'log' | 'ollamas' | 'settings' | 'tagger'>,
  find: () => Promise<Habit>,
  wording?: string,
): Promise<Receipt[]> {
  const { knowledge } = services;
  const basis = await knowledge.basis();
  const habit = await find();
  const text = await storable(wording ?? habit.text, LIMITS.statementCharacters);
  const origin = await toldNow(services);
  const statement = { text, quote: text, topic: 'rule', scope: 'workspace', isSure: true, isHandedOver: true } as const;
  const write = await planFacts(await quickComparer(services), [statement], origin);
  const before = await knowledge.facts.all();
  const outcomes = await knowledge.commit(
    async (draft) => {
      const [all = []] = await write(draft, { ...origin, ...(await knowledge.moment(services.clock.now())) });
      const quotes = habit.occasions.slice(0, MOST_QUOTES).map(mentionOf);
      if (all[0]) for (const quote of quotes) await draft.facts.strengthen(all[0].id, quote);
      return all;
    },
    {
      basis,
      otherwise() {
        throw refusal('Something was forgotten meanwhile, so the habit may have changed. Look at it again.');
      },
    },
  );
  const [receipt, ...retired] = await receiptsOf(services, origin.id, outcomes);
  if (receipt?.outcome !== 'strengthened') return receipt ? [receipt, ...retired] : [];
  // A rule that was there stays after an Undo, and must lose the quotes too.
  const changed = before.filter(({ id }) => outcomes.some((outcome) => outcome.id === id));
  return [await withWayBack(knowledge, receipt, await reversalOf(knowledge.kinds, changed)), ...retired];
}

function mentionOf({ turn, text }: Saying): Mention {
  return { turn: turn.id, session: turn.imported ? IMPORT_SESSION : turn.session, ...momentOf(turn), quote: text };
}
