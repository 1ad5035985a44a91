import { dayOf as calendarDay } from '../base/time';

/** A few sentences that the user wrote in an earlier chat of this project. All of it is plain text. */
export interface Passage {
  text: string;
  /** An ISO timestamp. */
  time: string;
  /** "Sunwell", or the assistant whose history it was imported from. */
  source: string;
  /** The chat's id, by which it is opened or deleted. */
  chat: string;
  turn: string;
  /** The assistant's own words, which the text accepts or corrects. */
  proposal?: string;
  /** In a prompt, the earlier turns for which it gives another value. */
  supersedes?: string[];
}

export const OWN_SOURCE = 'Sunwell';

/** "2026-03-04", in the user's time zone. */
export function dayOf({ time }: Pick<Passage, 'time'>): string {
  return calendarDay(new Date(time));
}

/** For a model: the date, and who said what. */
export function asQuotation(passage: Passage): string {
  const { text, proposal } = passage;
  return `${dayOf(passage)}, ${proposal ? `the assistant: "${proposal}" The` : 'the'} user: "${text}"`;
}

/** For a person: "2026-03-04 · ChatGPT", and the proposal if there is one. */
export function originOf(passage: Pick<Passage, 'time' | 'source' | 'proposal'>): string {
  const { source, proposal } = passage;
  return `${dayOf(passage)} · ${source}${proposal ? ` · in answer to the assistant's “${proposal}”` : ''}`;
}

/** Starts the id of every chat that was had elsewhere. */
export const IMPORTED_CHAT = 'imported-chat-';

export function isImportedChat(chat: string): boolean {
  return chat.startsWith(IMPORTED_CHAT);
}

export function showChatCommand(chat: string): string {
  return `/search --chat ${chat}`;
}
