import { join } from 'node:path';
import type { Passage } from '../protocol/passages';
import { bearingAmong, FOR_A_PROMPT } from './for-a-prompt';
import { FOR_A_SEARCH, resultsAmong } from './for-a-search';
import type { PairReader } from './newer-values';
import { PassageIndex } from './passage-index';
import type { Question } from './question';
import { rank } from './ranking';
import { passageOf } from './rows';
import type { Session } from './session';
import type { SessionLogs } from './session-logs';
import type { Row } from './shard';
import { inForce, type Shown, type Withheld } from './withholding';

/** The user's own words in one project's chats, to be searched. */
export class Archive {
  readonly index: PassageIndex;

  constructor(
    userFolder: string,
    private readonly logs: SessionLogs,
  ) {
    this.index = new PassageIndex(join(userFolder, 'archive'), logs);
  }

  /** The best matches. `isStrict` leaves out the loose ones. */
  async search(
    question: Question,
    limit: number,
    withheld: Withheld,
    now: Date,
    { isStrict = false } = {},
  ): Promise<Passage[]> {
    const matches = rank(await this.index.shards(), question, FOR_A_SEARCH, now.getTime());
    return resultsAmong(matches, question, this.reader(withheld), { limit, isStrict });
  }

  /** The passages for a message's prompt. Without a tagger, only a change that the words make plain is noticed. */
  async bearingOn(
    question: Question,
    limit: number,
    withheld: Withheld,
    now: Date,
    shown: () => Shown,
    tagger?: PairReader,
  ): Promise<Passage[]> {
    const matches = rank(await this.index.shards(), question, FOR_A_PROMPT, now.getTime());
    return bearingAmong(matches, question, this.reader(withheld), { limit, shown, tagger });
  }

  /** From the logs, which are the truth, each read once. One that cannot be read has no passages. */
  private reader(withheld: Withheld): (row: Row) => Promise<Passage | undefined> {
    const logs = new Map<string, Session | undefined>();
    return async (row) => {
      if (!logs.has(row.log)) logs.set(row.log, await this.logs.read(row.log).catch(() => undefined));
      const log = logs.get(row.log);
      const [passage, turn] = [log && passageOf(log, row), log?.turns[row.turn]];
      return passage && turn && inForce(passage, turn, log?.turns[row.turn - 1], withheld);
    };
  }
}
