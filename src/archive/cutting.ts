import { AT_SPACES, piecesOf } from '../base/ranges';
import { oneLine, sentences } from '../base/text';
import { findQuotations, ownText } from './own-prose';
import { IMPORTED_CHAT, OWN_SOURCE, type Passage } from '../protocol/passages';
import { answers } from './cues';
import type { Turn } from './session';

const PASSAGE_CHARACTERS = 260;
const PROPOSAL_CHARACTERS = 200;
/** A shorter quotation is a name, a command or an error that the user's own sentence is about. */
const LONGEST_QUOTATION = 100;

/** The chat of an imported turn that was stored without one. */
const UNNAMED = { chat: 'unnamed', source: 'Imported' };

/** The passages of the turn at a position in its log. */
export function passagesAt(turns: readonly Turn[], position: number): Passage[] {
  const turn = turns[position];
  if (!turn || !isArchived(turn)) return [];
  const reply = keptReplyOf(turns[position - 1]);
  return cut(turn.text).map((text, index) => {
    const proposal = index === 0 ? (turn.proposal ?? proposalIn(reply, text)) : undefined;
    return {
      text,
      time: turn.at,
      source: sourceOf(turn),
      chat: chatOf(turn),
      turn: turn.id,
      ...(proposal && { proposal }),
    };
  });
}

/** Not what was paused, off the record or taken back, nor a paragraph of a file. */
export function isArchived({ isLearnable, isTakenBack, imported }: Turn): boolean {
  return isLearnable && !isTakenBack && (!imported || imported.from === 'chat');
}

/** Empty for a turn that is not archived, or was forgotten. */
export function keptReplyOf(turn: Turn | undefined): string {
  return turn?.text && isArchived(turn) ? (turn.reply?.text ?? '') : '';
}

export function chatOf({ imported, session }: Turn): string {
  return imported ? IMPORTED_CHAT + (imported.chat ?? UNNAMED.chat) : session;
}

export function sourceOf({ imported }: Turn): string {
  return imported ? (imported.source ?? UNNAMED.source) : OWN_SOURCE;
}

/** The end of an assistant's reply, if the message after it accepts or corrects that. */
export function proposalIn(reply: string, message: string): string | undefined {
  const lastWords = lastWordsOf(reply);
  return lastWords && answers(message.slice(0, PASSAGE_CHARACTERS), lastWords) ? lastWords : undefined;
}

/** The last few sentences of a reply, without its code. */
export function lastWordsOf(reply: string): string | undefined {
  const all = sentences(ownText(reply)).map(oneLine);
  let lastWords = all.pop();
  if (!lastWords) return undefined;
  while (all.length > 0 && `${all.at(-1)} ${lastWords}`.length <= PROPOSAL_CHARACTERS)
    lastWords = `${all.pop()} ${lastWords}`;
  return lastWords.length > PROPOSAL_CHARACTERS ? `${wrap(lastWords, PROPOSAL_CHARACTERS)[0]}…` : lastWords;
}

/** The words by which a passage is found: "yes, do that" has none of its own. */
export function searchableText({ text, proposal }: Passage): string {
  return proposal ? `${proposal} ${text}` : text;
}

function cut(message: string): string[] {
  const passages: string[] = [];
  for (const piece of sentences(withoutLongQuotations(ownText(message))).flatMap((one) => wrap(oneLine(one)))) {
    const joined = `${passages.at(-1)} ${piece}`;
    if (passages.length > 0 && joined.length <= PASSAGE_CHARACTERS) passages[passages.length - 1] = joined;
    else passages.push(piece);
  }
  return passages.filter((text) => /\p{L}/u.test(text));
}

/** What a colon introduces has no marks around it, and is someone else's at any length. */
function withoutLongQuotations(text: string): string {
  const pasted = findQuotations(text)
    .filter(
      ({ start, end }) => end - start > LONGEST_QUOTATION || /^[:：] ?[^\s"`]/.test(text.slice(start - 1, start + 2)),
    )
    .sort((a, b) => a.start - b.start);
  let [kept, from] = ['', 0];
  for (const { start, end } of pasted) {
    if (start >= from) kept += `${text.slice(from, start)} …`;
    from = Math.max(from, end);
  }
  return kept + text.slice(from);
}

/** Breaks at a space where there is one. */
function wrap(sentence: string, length = PASSAGE_CHARACTERS): string[] {
  const pieces = piecesOf(sentence, { start: 0, end: sentence.length }, length, AT_SPACES);
  return pieces.map(({ start, end }) => sentence.slice(start, end).trim());
}
