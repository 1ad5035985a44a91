import { refusal } from '../base/problem';
import type { Uses } from '../knowledge/services';
import type { Action } from '../protocol/actions';
import { changePersona } from './persona-in-force';

export async function rateReply(
  services: Uses<'clock' | 'device' | 'knowledge' | 'souls'>,
  { session, turn, verdict }: Extract<Action, { type: 'rate-reply' }>,
): Promise<void> {
  const { sessions, persona } = services.knowledge;
  const rated = (await sessions.read(session)).turns.find(({ id }) => id === turn);
  if (!rated?.reply) throw refusal('That reply is no longer kept here, so it cannot be rated.');
  if (rated.verdict !== verdict) await sessions.append(session, { type: 'rated', turn, verdict });
  // At once, since the worker rests while learning is paused.
  if (verdict === 'down' && rated.isLearnable)
    await changePersona(services, () =>
      persona.withdraw('dislike', ({ turn_id }) => turn_id === turn, services.clock.now()),
    );
}
