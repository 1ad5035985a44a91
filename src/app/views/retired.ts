import type { SessionLogs } from '../../archive/session-logs';
import { oneLine, shorten } from '../../base/text';
import { describeDay, oldestFirst } from '../../base/time';
import { type Fact, quoteOf } from '../../facts/fact';
import { saidInRetiringTurn, successorsOf } from '../../facts/successors';
import type { Goal } from '../../goals/goal';
import type { Knowledge } from '../../knowledge/knowledge';
import { wishesOfRetiringTurn } from '../../knowledge/restoring';
import { takingBackOf } from '../../knowledge/taking-back';
import type { MemoryPage, MemoryQuery, MemoryRow } from '../../protocol/views';
import { isEvidence, type Observation, styleKey } from '../../style/observation';
import { describeTrait } from '../../style/versions';
import { isFreeText } from '../../style/wording';

const TAKEN_BACK = 'You took it back';
const DROPPED = 'You dropped it';
const UNKNOWN_CAUSE = 'Something that is not in this project’s chats';
const CAUSE_CHARACTERS = 300;

interface Retired extends Omit<MemoryRow, 'isPinned' | 'retiredBy'> {
  at: string;
  /** The turn that retired it. */
  turn: string;
  /** What retired it, where the store alone can tell. Worked out only for the page on show. */
  cause(): string | undefined;
}

/** The retired facts, the withdrawn wishes and the dropped goals, the latest first. */
export async function retiredPage(
  { facts, identity, agenda, sessions }: Knowledge,
  { search, scope, offset, limit }: MemoryQuery,
  now: Date,
): Promise<MemoryPage> {
  const wanted = search.toLowerCase().split(/\s+/);
  const found = [
    ...retiredFacts(await facts.items.all(), now),
    ...withdrawnWishes(await identity.observations.all(), now),
    ...droppedGoals(await agenda.items.all(), now),
  ]
    .filter((row) => (!scope || row.scope === scope) && wanted.every((word) => row.text.toLowerCase().includes(word)))
    .sort((a, b) => oldestFirst(b, a));
  const page = found.slice(offset, offset + limit).map((row) => ({ ...row, retiredBy: row.cause() }));
  const messages = await loggedMessages(sessions, new Set(page.flatMap((row) => (row.retiredBy ? [] : [row.turn]))));
  return {
    total: found.length,
    rows: page.map(({ id, text, quote, scope, reason, turn, retiredBy }) => ({
      ...{ id, text, quote, scope, reason, isPinned: false },
      retiredBy: retiredBy ?? messages.get(turn) ?? UNKNOWN_CAUSE,
    })),
  };
}

function retiredFacts(all: readonly Fact[], now: Date): Retired[] {
  return all.flatMap((fact) => {
    const { id, text, scope, retired, mentions } = fact;
    if (!retired) return [];
    const cause = (): string | undefined => {
      if (retired.turn === takingBackOf(mentions[0].turn)) return TAKEN_BACK;
      const successors = successorsOf(fact, all);
      const likely =
        successors.length > 0 ? successors : saidInRetiringTurn(fact, all).filter(({ topic }) => topic === fact.topic);
      return likely.map((other) => other.text).join(' · ') || undefined;
    };
    const reason = `retired ${describeDay(retired.at, now)}`;
    return [{ id, text, quote: quoteOf(fact), scope, reason, at: retired.at, turn: retired.turn, cause }];
  });
}

/** Each wish once, however often it was stated, and none that holds again. */
function withdrawnWishes(all: readonly Observation[], now: Date): Retired[] {
  const keyOf = (wish: Observation): string => `${wish.scope} ${wish.mode} ${styleKey(wish).toLowerCase()}`;
  const wishes = all.filter(({ source }) => source === 'stated').sort(oldestFirst);
  const holding = new Set(wishes.filter(isEvidence).map(keyOf));
  const latest = new Map(wishes.filter(({ retiredBy }) => retiredBy).map((wish) => [keyOf(wish), wish]));
  return [...latest.values()]
    .filter((wish) => !holding.has(keyOf(wish)))
    .map((wish) => {
      const { id, quote, scope, at, retiredBy: turn = '' } = wish;
      const cause = (): string | undefined =>
        turn === takingBackOf(wish.turn)
          ? TAKEN_BACK
          : wishesOfRetiringTurn(wish, all)
              .filter((other) => other.trait === wish.trait && isFreeText(other) === isFreeText(wish))
              .map(describeTrait)
              .join(' · ') || undefined;
      const reason = `withdrawn wish, stated ${describeDay(at, now)}`;
      return { id, text: describeTrait(wish), quote, scope, reason, at, turn, cause };
    });
}

function droppedGoals(all: readonly Goal[], now: Date): Retired[] {
  return all.flatMap(({ id, text, quote, scope, dropped }) => {
    if (!dropped) return [];
    const { at, turn } = dropped;
    return [
      { id, text, quote, scope, reason: `goal, dropped ${describeDay(at, now)}`, at, turn, cause: () => DROPPED },
    ];
  });
}

async function loggedMessages(sessions: SessionLogs, turns: ReadonlySet<string>): Promise<Map<string, string>> {
  const messages = new Map<string, string>();
  for (const session of turns.size > 0 ? [...(await sessions.list()), ...(await sessions.imports())] : []) {
    // A log that cannot be read is reported by the health, and must not hide the list.
    for (const { id, text } of (await sessions.read(session).catch(() => undefined))?.turns ?? [])
      if (turns.has(id) && text) messages.set(id, shorten(oneLine(text), CAUSE_CHARACTERS));
    if (messages.size === turns.size) break;
  }
  return messages;
}
