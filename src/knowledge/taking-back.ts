import { isPending, retirement, type SessionRecord } from '../archive/session';
import { type TakenBack, takingBackOf } from '../memory/memory';
import type { CommandResult } from '../protocol/events';
import { item, line } from '../protocol/lines';
import { forget } from './forgetting';
import { receiptsOf } from './receipts';
import type { Uses } from './services';

/**
 * Retires what the chat's last message taught, and brings back what that replaced. Unlike forgetting, it leaves the log
 * and can be undone. Gives nothing if the message taught nothing: "scratch that" is then about the task.
 */
export async function takeBackLastMessage(
  services: Uses<'clock' | 'everywhere' | 'knowledge' | 'settings'>,
  session: string,
  onStopped: (turn: string) => void,
): Promise<CommandResult | undefined> {
  const { lastSaid } = await services.knowledge.sessions.read(session);
  return lastSaid ? takeBackTurn(services, session, lastSaid, onStopped) : undefined;
}

export async function takeBackTurn(
  services: Uses<'clock' | 'everywhere' | 'knowledge' | 'settings'>,
  session: string,
  last: string,
  onStopped?: (turn: string) => void,
): Promise<CommandResult | undefined> {
  const { knowledge, clock } = services;
  const { turns } = await knowledge.sessions.read(session);
  const wasPending = turns.some((turn) => turn.id === last && isPending(turn));
  const learned: SessionRecord = {
    type: 'learned',
    turn: last,
    outcomes: [],
    notes: [],
    isFinal: true,
    isTakenBack: true,
  };
  if (wasPending) {
    // Forgetting, even of nothing, makes a worker in any window drop what it was about to commit.
    await forget(services, () => knowledge.sessions.append(session, learned).then(() => ({})));
    onStopped?.(last);
  }
  // Even one that taught nothing is no passage from now on.
  if (!wasPending && turns.some(({ id }) => id === last)) await knowledge.sessions.append(session, learned);
  const ending = { turn: takingBackOf(last), at: clock.now().toISOString() };
  const taken: TakenBack[] = [];
  await knowledge.commit(async ({ kinds }) => {
    for (const kind of kinds) taken.push(await kind.takeBack(last, ending));
  });
  const [retired, remarks] = [taken.flatMap(({ retired }) => retired), taken.flatMap(({ remarks }) => remarks)];
  if (!wasPending && retired.length + remarks.length === 0) return undefined;
  return {
    lines: [
      line('Your last message is taken back.', 'It stays in the chat log. "Forget that" erases it.'),
      ...remarks.map((text) => item(text)),
    ],
    receipts: await receiptsOf(services, ending.turn, retired.map(retirement)),
  };
}
