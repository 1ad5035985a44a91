import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import type { Entry, HistoryFile, Typed } from './format';
import { checksumBefore, forEachLine, isReadWhole, type Line, parseLine, readPart } from './lines';

/** How far a file has been read, and what the rest of it needs to be understood. It holds none of its text. */
export const cursorSchema = z.object({
  offset: z.int().nonnegative(),
  checksum: z.number(),
  chat: z.string().optional(),
  forkOf: z.string().optional(),
  folder: z.string().optional(),
  isForeign: z.boolean().optional(),
  prompts: z.int(),
  /** A checksum for each message so far, by which a repeat is told from a copy. */
  said: z.string(),
  /** The start and the end of the line with the assistant's last words, if nobody has answered them. */
  reply: z.tuple([z.int(), z.int()]).optional(),
});
export type Cursor = z.infer<typeof cursorSchema>;

/** One message of the user's, as it was typed. */
export interface Said {
  /** The same wherever this message of this chat is kept. */
  id: string;
  /** The same for a copy that has another `id`, as in a fork. */
  original?: string;
  chat: string;
  /** Where the chat began, and where the agent was by then. */
  folder?: string;
  workingFolder?: string;
  text: string;
  atMs: number;
  /** What the assistant had said since the message before. */
  reply?: string;
  /** It has the words of the message before. */
  isResend: boolean;
}

export type Flaw = 'damaged' | 'tooLong' | 'changed';

export interface Reading {
  said: Said[];
  cursor: Cursor;
  /** How many lines had each. */
  flaws: Partial<Record<Flaw, number>>;
  /** It went on from the cursor. */
  isResumed: boolean;
  /** It stopped early, so that no file decides how much memory it takes. */
  hasMore: boolean;
  /** The last line breaks off. The next reading starts with it. */
  isTorn: boolean;
}

export interface ReadingOptions {
  signal: AbortSignal;
  mostCharacters?: number;
}

const START: Cursor = { offset: 0, checksum: 0, prompts: 0, said: '' };
const TELLING_BYTES = 700;
const MARK_LENGTH = 7;
const NO_MARK = '-'.repeat(MARK_LENGTH);
/** Copies are written at once. Nobody types as fast. */
const COPYING_MS = 2000;
/** A chat that has only just begun may have no record yet that tells its format. */
const FEWEST_TO_JUDGE = 3;

/** Reads what a file has gained since the cursor, or all of it if it has been written anew. */
export async function readTranscript(
  file: HistoryFile,
  earlier: Cursor | undefined,
  { signal, mostCharacters = Infinity }: ReadingOptions,
): Promise<Reading> {
  const { path } = file;
  const goesOn = earlier && earlier.offset > 0 && earlier.checksum === checksumBefore(path, earlier.offset);
  const reader = new Reader(file, goesOn ? earlier : { ...START, folder: await file.folder?.() });
  const most = mostCharacters < Infinity && isReadWhole(path) ? Infinity : mostCharacters;
  let hasMore = false;
  if (!reader.cursor.isForeign) {
    await forEachLine(path, reader.cursor.offset, signal, (line) => {
      reader.take(line);
      hasMore = reader.characters >= most;
      return !hasMore && !reader.cursor.isForeign;
    });
  }
  const { cursor, flaws, isTorn } = reader;
  if (!goesOn && reader.looksChanged()) flaws.changed ??= 1;
  return {
    said: cursor.isForeign ? [] : reader.messages.map(({ said }) => said),
    cursor: { ...cursor, checksum: checksumBefore(path, cursor.offset) },
    flaws,
    isResumed: goesOn === true,
    hasMore,
    isTorn,
  };
}

class Reader {
  readonly cursor: Cursor;
  readonly flaws: Reading['flaws'] = {};
  messages: { said: Said; ownId?: string; position: number }[] = [];
  characters = 0;
  isTorn = false;
  private readonly seen = { known: 0, unknown: 0, replies: 0 };
  private readonly counts = new Map<string, number>();
  /** By chat, since one file may hold many. */
  private readonly lastMarks = new Map<string, string>();
  private readonly ownIds = new Set<string>();
  private reply?: string;
  private compactedMs = -Infinity;

  constructor(
    private readonly file: HistoryFile,
    cursor: Cursor,
  ) {
    this.cursor = { ...cursor };
    for (let at = 0; at < cursor.said.length; at += MARK_LENGTH) this.count(cursor.said.slice(at, at + MARK_LENGTH));
  }

  take(line: Line): void {
    const { bytes, isOpen, isTooLong } = line;
    const { format } = this.file;
    const start = bytes.toString('latin1', 0, TELLING_BYTES);
    const isOfNoUse = format.passesOver?.(start) || (bytes.length < TELLING_BYTES && !bytes.toString().trim());
    const record = isOfNoUse || isTooLong ? undefined : parseLine(bytes);
    if (isOpen && !record) return void (this.isTorn = !isOfNoUse);
    this.cursor.offset = line.end;
    if (!record) return isOfNoUse ? undefined : this.note(isTooLong ? 'tooLong' : 'damaged');
    const entries = format.read(record);
    this.seen[entries ? 'known' : 'unknown']++;
    for (const entry of entries ?? []) this.apply(entry, line);
  }

  /** No record is known, or the assistant answers prompts that are nowhere to be seen. */
  looksChanged(): boolean {
    const { known, unknown, replies } = this.seen;
    const { prompts, isForeign, forkOf } = this.cursor;
    return prompts === 0 && !isForeign && !forkOf && (replies > 0 || unknown >= Math.max(FEWEST_TO_JUDGE, known));
  }

  private apply(entry: Entry, { start, end }: Line): void {
    const { cursor } = this;
    switch (entry.kind) {
      case 'typed':
        return this.add(entry);
      case 'reply':
        this.seen.replies++;
        [this.reply, cursor.reply] = [entry.text, [start, end]];
        return;
      case 'chat':
        // An older fork goes on with a copy of its parent's first line.
        if (!cursor.chat) Object.assign(cursor, { chat: entry.chat, forkOf: entry.forkOf });
        cursor.folder ??= entry.folder;
        return;
      case 'foreign':
        cursor.isForeign = true;
        return;
      case 'rewind': {
        const kept = entry.prompts ?? this.messages.find(({ ownId }) => ownId === entry.id)?.position ?? Infinity;
        const left = this.messages.filter(({ position }) => position < kept);
        // To say it again is then no resend.
        if (left.length < this.messages.length) cursor.said += NO_MARK;
        this.messages = left;
        this.lastMarks.clear();
        cursor.prompts = Math.min(cursor.prompts, kept);
        this.ownIds.clear();
        this.reply = cursor.reply = undefined;
        return;
      }
      case 'compaction':
        this.compactedMs = entry.atMs;
        break;
      case 'changed':
        this.note('changed');
        break;
      case 'notice':
    }
    // The reply to something that stays out may repeat it.
    this.reply = cursor.reply = undefined;
    cursor.prompts++;
  }

  private add({ text, sent, atMs, id: ownId, chat: ownChat, folder }: Typed): void {
    const { cursor } = this;
    const { agent } = this.file.format;
    if (ownId && this.ownIds.has(ownId)) {
      const replaced = this.messages.findLast((message) => message.ownId === ownId);
      if (replaced) replaced.said.text = text;
      return;
    }
    if (ownId) this.ownIds.add(ownId);
    const chat = ownChat ?? cursor.chat ?? basename(this.file.path).replace(/\.\w+$/, '');
    const wording = wordingOf(text);
    const mark = crc32(chat + wording)
      .toString(36)
      .padStart(MARK_LENGTH, '0');
    if (atMs - this.compactedMs < COPYING_MS && this.counts.has(mark)) return;
    const isResend = (this.lastMarks.get(chat) ?? cursor.said.slice(-MARK_LENGTH)) === mark;
    const repeats = String(this.count(mark));
    const isOneChat = !this.file.isShared;
    if (isOneChat) cursor.folder ??= folder;
    const original =
      (ownId && derivedId(agent, ownId, String(atMs))) ??
      (sent && derivedId(agent, chat, wordingOf(sent), repeats)) ??
      (cursor.forkOf && derivedId(agent, cursor.forkOf, wording, repeats));
    const said: Said = {
      id: derivedId(agent, chat, wording, repeats),
      original,
      chat: derivedId(agent, chat),
      folder: isOneChat ? cursor.folder : folder,
      workingFolder: folder,
      // Enough of it to be seen as too long.
      text: text.length > LIMITS.messageBytes ? '.'.repeat(LIMITS.messageBytes + 1) : text,
      atMs,
      reply: this.reply ?? this.earlierReply(),
      isResend,
    };
    this.messages.push({ said, ownId, position: cursor.prompts++ });
    this.characters += said.text.length + (said.reply?.length ?? 0);
    this.lastMarks.set(chat, mark);
    if (isOneChat) cursor.said += mark;
    this.reply = cursor.reply = undefined;
  }

  /** The reply was the last thing in the file when that was last read. */
  private earlierReply(): string | undefined {
    if (!this.cursor.reply) return undefined;
    const [start, end] = this.cursor.reply;
    const record = parseLine(readPart(this.file.path, start, end - start));
    return (record && this.file.format.read(record))?.findLast((entry) => entry.kind === 'reply')?.text;
  }

  /** Gives how often it was said before. */
  private count(mark: string): number {
    const before = this.counts.get(mark) ?? 0;
    this.counts.set(mark, before + 1);
    return before;
  }

  private note(flaw: Flaw): void {
    this.flaws[flaw] = (this.flaws[flaw] ?? 0) + 1;
  }
}

function wordingOf(text: string): string {
  return text.replace(/\s+/g, '');
}

/** The folder that a file's chat began in, for which little of it is read. Nothing if it is no chat of the user's. */
export async function folderOfChat(file: HistoryFile, signal: AbortSignal): Promise<string | undefined> {
  if (file.folder) return file.folder();
  const reader = new Reader(file, START);
  await forEachLine(file.path, 0, signal, (line) => {
    reader.take(line);
    return !reader.cursor.folder && !reader.cursor.isForeign;
  });
  return reader.cursor.folder;
}
