import { randomUUID } from 'node:crypto';
import { MINUTE } from '../../../src/base/time';
import { QUESTIONS } from '../../eval/questions';

export interface SimulatedChat {
  id: string;
  turns: SimulatedTurn[];
}

export interface SimulatedTurn {
  turn: string;
  session: string;
  at: string;
  question: string;
  reply: string;
}

/** Ten turns on average. */
const CHAT_LENGTHS = [3, 12, 6, 1, 24, 9, 5, 20];

/** Chats that begin at even intervals between two times, with a turn a minute. */
export function simulatedChats(
  turns: number,
  fromMs: number,
  toMs: number,
  messages: readonly string[] = QUESTIONS,
): SimulatedChat[] {
  const chats: SimulatedChat[] = [];
  for (let said = 0; said < turns;) {
    const [id, began] = [randomUUID(), fromMs + ((toMs - fromMs) * said) / turns];
    const length = Math.min(CHAT_LENGTHS[chats.length % CHAT_LENGTHS.length] ?? 1, turns - said);
    const chat = Array.from({ length }, (_, index): SimulatedTurn => {
      const question = messages[said++ % messages.length] ?? '';
      const at = new Date(began + index * MINUTE).toISOString();
      return { turn: randomUUID(), session: id, at, question, reply: replyTo(question) };
    });
    chats.push({ id, turns: chat });
  }
  return chats;
}

/** About a kilobyte, with a view in the first person and a block of code. */
export function replyTo(question: string): string {
  return `I would start with the smallest case of "${question}", because it shows which part matters.

Write down what you expect to happen, run it, and compare. Where the two differ, you have either found the fault or a gap in your picture of the system. Change one thing at a time, so that each run answers one question.

\`\`\`ts
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
\`\`\`

Three things tend to go wrong here:

1. The input is not what you assumed, so print it first.
2. An error is caught and dropped somewhere above the call.
3. Two versions of one library are installed, and the older one is loaded.

Once it works, keep the small case as a test. It documents the behaviour and stops the fault from coming back.`;
}
