import { item, line } from '../app/commands/command';
import type { Person } from '../app/person';
import { isPending, type Outcome } from '../archive/session';
import { derivedId } from '../base/ids';
import type { Fact } from '../facts/fact';
import type { CommandResult } from '../protocol/events';
import { isEvidence } from '../style/observation';
import { describeTrait } from '../style/versions';
import { forget } from './forgetting';
import { receiptsOf } from './receipts';

/**
 * Retires what the chat's last message taught, and brings back what that replaced. Unlike forgetting, it leaves the log
 * and can be undone. Gives nothing if the message taught nothing: "scratch that" is then about the task.
 */
export async function takeBackLastMessage(person: Person, session: string): Promise<CommandResult | undefined> {
  const { knowledge } = person;
  const { lastSaid: last, turns } = await knowledge.sessions.read(session);
  if (!last) return undefined;
  const wasPending = turns.some((turn) => turn.id === last && isPending(turn));
  if (wasPending) await stopLearning(person, session, last);
  const { retired, remarks } = await knowledge.exclusively(() => reverse(person, last));
  if (!wasPending && retired.length + remarks.length === 0) return undefined;
  return {
    lines: [
      line('Your last message is taken back.', 'It stays in the chat log. "Forget that" erases it.'),
      ...remarks.map((text) => item(text)),
    ],
    receipts: await receiptsOf(
      person,
      takingBackOf(last),
      retired.map((id): Outcome => ({ id, outcome: 'retired' })),
    ),
  };
}

/** Whether `turn` took back the message that taught this fact. Undoing that puts it in the place of the older ones again. */
export function wasTakenBackBy({ mentions }: Fact, turn: string): boolean {
  return turn === takingBackOf(mentions[0].turn);
}

export function takingBackOf(turn: string): string {
  return derivedId(turn, 'taken back');
}

/** Marks the turn as learned. Forgetting, even of nothing, makes a worker in any window drop what it was about to commit. */
async function stopLearning(person: Person, session: string, turn: string): Promise<void> {
  await forget(person, async () => {
    await person.knowledge.sessions.append(session, { type: 'learned', turn, outcomes: [], notes: [], isFinal: true });
    return {};
  });
  person.emit({ type: 'learned', session, turn, receipts: [], isFinal: true });
}

/** `remarks` tell of the changes that have no receipt. What the user has pinned or said before stays. */
async function reverse({ knowledge, clock }: Person, last: string): Promise<{ retired: string[]; remarks: string[] }> {
  const { facts, identity, agenda } = knowledge;
  const retirement = { turn: takingBackOf(last), at: clock.now().toISOString() };
  const retired: string[] = [];
  const remarks: string[] = [];

  for (const { id, text, mentions, isPinned, isSuggested, retired: ending } of await facts.items.all()) {
    const isTaught = mentions[0].turn === last && !isPinned && !ending;
    if (isTaught && !isSuggested) {
      await facts.retire([id], retirement);
      retired.push(id);
    } else if (isTaught || ending?.turn === last) {
      await facts.undo(id, last);
      remarks.push(`${isTaught ? 'No longer suggested' : 'True again'}: ${text}`);
    }
  }
  for (const wish of await identity.observations.all()) {
    const isTaught = wish.turn === last && wish.source === 'stated' && !wish.isPinned;
    if (isTaught && isEvidence(wish)) {
      await identity.observations.changeOne(wish.id, (stored) => ({ ...stored, retiredBy: retirement.turn }));
      retired.push(wish.id);
    } else if (isTaught && wish.isSuggested) {
      await identity.observations.changeOne(wish.id, () => undefined);
      remarks.push(`No longer suggested: ${describeTrait(wish)}`);
    } else if (wish.retiredBy === last) {
      await identity.observations.changeOne(wish.id, (stored) => ({ ...stored, retiredBy: undefined }));
      remarks.push(`Holds again: ${describeTrait(wish)}`);
    }
  }
  for (const { id, text, set, done, dropped: earlier } of await agenda.items.all()) {
    const isTaught = set.turn === last && !earlier;
    if (!isTaught && done?.turn !== last) continue;
    const dropped = { ...set, ...retirement };
    await agenda.items.changeOne(id, (stored) => {
      if (!isTaught) return { ...stored, done: undefined };
      return stored.isSuggested ? undefined : { ...stored, dropped, done: stored.done ?? dropped };
    });
    remarks.push(`${isTaught ? 'Off the agenda' : 'Back on the agenda'}: ${text}`);
  }
  return { retired, remarks };
}
