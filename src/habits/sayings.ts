import { crc32 } from 'node:zlib';
import { chatOf, isArchived, sourceOf } from '../archive/cutting';
import type { LogFile } from '../archive/log-index';
import { ownProse } from '../archive/own-prose';
import type { Turn } from '../archive/session';
import type { SessionLogs } from '../archive/session-logs';
import { inForce, type Withheld } from '../archive/withholding';
import { type Clause, clausesOf } from './clauses';
import { keyOf, type NotedClause, type NotedTurn } from './notes';

/** Where the notes have a clause. */
export interface Place {
  log: LogFile;
  noted: NotedTurn;
  clause: NotedClause;
}

/** One time that the user said a clause, with its words as the log has them now. */
export interface Saying extends Place, Clause {
  turn: Turn;
  chat: string;
  source: string;
  atMs: number;
  /** To the centre of its group. */
  nearness: number;
}

type Read = Map<string, { turn: Turn; clauses: Map<number, Clause> }>;

/** Gives clauses their words. It remembers those of a log, in memory, for as long as that is unchanged. */
export class Quoter {
  private readonly known = new Map<string, { signature: string; wanted: Set<string>; read: Read }>();

  constructor(private readonly logs: SessionLogs) {}

  /** Reads each log at most once. The function that it gives has nothing for words that a log no longer holds. */
  async prepare(places: readonly Place[]): Promise<(place: Place, nearness: number) => Saying | undefined> {
    const byLog = new Map<LogFile, Map<string, NotedTurn>>();
    for (const { log, noted } of places)
      byLog.set(log, (byLog.get(log) ?? new Map<string, NotedTurn>()).set(noted.id, noted));
    const read = new Map<string, Read>();
    for (const [log, turns] of byLog) read.set(log.id, await this.read(log, turns));
    for (const id of this.known.keys()) if (!read.has(id)) this.known.delete(id);
    return (place, nearness) => {
      const { turn, clauses } = read.get(place.log.id)?.get(place.noted.id) ?? {};
      const clause = clauses?.get(place.clause.key);
      if (!turn || !clause) return undefined;
      return {
        ...place,
        ...clause,
        turn,
        chat: chatOf(turn),
        source: sourceOf(turn),
        atMs: Date.parse(turn.at),
        nearness,
      };
    };
  }

  private async read({ id, signature }: LogFile, wanted: ReadonlyMap<string, NotedTurn>): Promise<Read> {
    const known = this.known.get(id);
    if (known?.signature === signature && [...wanted.keys()].every((turn) => known.wanted.has(turn))) return known.read;
    const read: Read = new Map();
    for (const turn of (await this.logs.read(id).catch(() => undefined))?.turns ?? []) {
      if (!isArchived(turn) || wanted.get(turn.id)?.key !== crc32(turn.text)) continue;
      const clauses = new Map(clausesOf(ownProse(turn.text)).map((clause) => [keyOf(clause.text), clause]));
      read.set(turn.id, { turn: { ...turn, reply: undefined }, clauses });
    }
    this.known.set(id, { signature, wanted: new Set(wanted.keys()), read });
    return read;
  }
}

export function isWithheld({ text, source, chat, turn }: Saying, withheld: Withheld): boolean {
  return !inForce({ text, source, chat, time: turn.at, turn: turn.id }, turn, undefined, withheld);
}

/** Names a saying for good. Two bytes of a hash tell the clauses of one message apart, and nothing of their words. */
export function markOf({ noted, clause }: Pick<Place, 'noted' | 'clause'>): string {
  return `${noted.id} ${(clause.key & 0xffff).toString(16)}`;
}
