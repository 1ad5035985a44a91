import { isAbsolute } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { answers } from '../archive/cues';
import { proposalIn } from '../archive/cutting';
import type { TurnRecord } from '../archive/session';
import { type Agent, AGENT_TITLES } from '../base/agents';
import { derivedId } from '../base/ids';
import { redact } from '../base/redaction';
import type { Bookmark } from '../histories/bookmarks';
import type { HistoryFile } from '../histories/format';
import type { Places } from '../histories/places';
import type { Said } from '../histories/transcript';
import type { Scrubber } from '../knowledge/forgotten';
import type { Privacy } from '../knowledge/privacy';
import type { Uses } from '../knowledge/services';
import { forgetRequest, isTakingBack } from '../learning/plain-commands';
import { importedTurn, reasonToLeave } from './import-messages';
import { batchesOf, importedIds } from './import-queue';
import { withoutBlocks } from './marked-block';

/** What a chat's next message needs to know of those before it. */
export type Thread = Pick<Bookmark, 'last' | 'hasSecrets'>;

export interface Terms {
  agent: Agent;
  places: Places;
  /** For a chat that names no folder. Without it, such a chat stays out. */
  fallback?: string;
  /** The user named the file, and so may want back what they erased. */
  isByHand: boolean;
}

export const REPEATED = 'Read before';
export const UNPLACED = 'In no known project';

/** Decides what is kept of the messages in an agent's history. It writes nothing: `storeIntake` does. */
export class Intake {
  /** By the root of their project. */
  readonly turns = new Map<string, TurnRecord[]>();
  /** Turns that are stored already, and that the user has since told the agent to disregard, or to forget. */
  readonly takenBack: { root: string; id: string; isErased: boolean }[] = [];
  /** The roots that are no longer on the disk. */
  readonly gone = new Set<string>();
  /** For the ledger, also of what stays out: a copy of it elsewhere must stay out too. */
  readonly ids: string[] = [];
  /** How many messages stay out, by the reason. */
  readonly left = new Map<string, number>();
  newChats = 0;

  private constructor(
    private readonly terms: Terms,
    private readonly known: Set<string>,
    private readonly privacy: Privacy,
    private readonly scrub: Scrubber,
    private readonly now: { ms: number; isObservable: boolean },
  ) {}

  static async open(services: Uses<'clock' | 'knowledge' | 'settings'>, terms: Terms): Promise<Intake> {
    const { knowledge, clock } = services;
    const settings = services.settings();
    const isObservable = settings['identity.enabled'] && settings['identity.extraction.enabled'];
    return new Intake(
      terms,
      await importedIds(knowledge),
      await knowledge.privacy.read(),
      await knowledge.forgotten.scrubber(),
      { ms: clock.now().getTime(), isObservable },
    );
  }

  get all(): TurnRecord[] {
    return [...this.turns.values()].flat();
  }

  /** Takes one file's messages, and gives how its last chat stands after them. */
  async add(
    { isShared = false }: HistoryFile,
    messages: readonly Said[],
    earlier: Thread,
    signal: AbortSignal,
  ): Promise<Thread> {
    const threads = new Map<string, Thread>();
    let thread = earlier;
    for (const batch of batchesOf(messages)) {
      await setImmediate(undefined, { signal });
      for (const said of batch) {
        thread = threads.get(said.chat) ?? { ...(!isShared && threads.size === 0 && earlier) };
        threads.set(said.chat, thread);
        const reason = await this.consider(said, thread, isShared);
        if (!reason) continue;
        this.left.set(reason, (this.left.get(reason) ?? 0) + 1);
        if (reason !== REPEATED) thread.last = undefined;
      }
    }
    return thread;
  }

  /** Gives the reason if the message stays out. */
  private async consider(said: Said, thread: Thread, isShared: boolean): Promise<string | undefined> {
    const { places, fallback, isByHand } = this.terms;
    const { folder = fallback, workingFolder = folder } = said;
    if (!folder || !workingFolder) return UNPLACED;
    if ((await places.isLeftOut(folder)) || (await places.isLeftOut(workingFolder)))
      return 'In a project that is left out';
    // A date in the future would outrank all that the user says until then.
    const at = new Date(Math.min(said.atMs, this.now.ms)).toISOString();
    if (!isByHand && at <= (this.privacy.erasedAt ?? '')) return 'Said before you erased everything';
    // The list of prompts outlives a transcript, and may word a message otherwise that has since been deleted here.
    const transcript = derivedId('transcript', said.chat);
    if (!isShared) this.mark(transcript);
    else if (!isByHand && this.known.has(transcript)) return REPEATED;
    const isCopy = said.original !== undefined && !this.mark(said.original);
    if (!this.mark(said.id) || isCopy) {
      // It may have been forgotten since, and the reply to it may repeat it.
      thread.last = undefined;
      return REPEATED;
    }
    if (this.privacy.pauses?.some(({ from, to = at }) => from <= at && at <= to))
      return 'Said while learning was paused';

    const { root, isMissing, origins } = await places.projectOf(folder, workingFolder);
    if (isMissing && origins.length === 0 && isAbsolute(root)) this.gone.add(root);
    const typed = withoutBlocks(said.text.replace(/\r\n?/g, '\n'), '').trim();
    const request = forgetRequest(typed);
    if (request ? !request.subject : isTakingBack(typed))
      return this.takeBack(root, thread.last, request !== undefined);
    if (request) return 'Off the record';
    if (said.isResend && !this.proposalFor(said, typed)) return REPEATED;
    return reasonToLeave(typed) ?? this.keep({ ...said, text: typed }, at, root, thread);
  }

  private async keep(said: Said, at: string, root: string, thread: Thread): Promise<string | undefined> {
    const { id, chat, text: typed, atMs } = said;
    const { text: clean } = await redact(typed);
    if (clean !== typed) thread.hasSecrets = true;
    const text = this.scrub(clean, atMs);
    if (!text) return 'Forgotten';
    // A reply may repeat what it was told, so none is quoted that answers a message which stays out, or follows a secret.
    const words = thread.last && !thread.hasSecrets && text === clean ? this.proposalFor(said, text) : undefined;
    const proposal = words && this.scrub(words, atMs) === words ? (await redact(words)).text : undefined;
    const source = AGENT_TITLES[this.terms.agent];
    const turns = this.turns.get(root) ?? [];
    turns.push(importedTurn({ id, at, text, source, chat, proposal }, this.now.isObservable));
    this.turns.set(root, turns);
    if (this.mark(chat)) this.newChats++;
    thread.last = text === clean ? id : undefined;
    return undefined;
  }

  private proposalFor({ reply }: Said, text: string): string | undefined {
    // Few messages would answer even a question, and that is quicker to see than where a reply's prose ends.
    return reply && answers(text, '?') ? proposalIn(withoutBlocks(reply, ''), text) : undefined;
  }

  private takeBack(root: string, id: string | undefined, isErased: boolean): string {
    const turns = this.turns.get(root) ?? [];
    const position = turns.findLastIndex((turn) => turn.id === id);
    if (position >= 0) turns.splice(position, 1);
    else if (id) this.takenBack.push({ root, id, isErased });
    return 'Taken back';
  }

  /** False if it was known. */
  private mark(id: string): boolean {
    if (this.known.has(id)) return false;
    this.known.add(id);
    this.ids.push(id);
    return true;
  }
}
