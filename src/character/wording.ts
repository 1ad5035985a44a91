import { terms } from '../base/terms';
import { words } from '../base/text';

/** Words that any reply or question could hold, whatever it is about. They count neither as a topic nor as substance. */
const FILLER = new Set(
  terms(`actually always anything assist assistance assistant awesome believe best better certainly cheers cool course
  definitely explain feel get give glad go good great happy hello help hey hi hope know let like look lot make maybe
  much need never nice notice ok okay one perhaps prefer probably question really recommend say see something sorry
  suggest sure tell thank thanks thing think today try understand understanding use usually view want way welcome well
  yes yourself`),
);

/** Words about working together that say nothing of a person or a project. */
const GENERAL = new Set([
  ...FILLER,
  ...terms(`able add admit advice agree aim answer approach ask avoid back bad begin break bug build calm candid care
  careful case cause change character check choice choose clarity clear code coding collaborate collaboration come common
  companion complex concise consider context correct curious debug decide decision design detail developer different
  direct disagree doubt early easy edge effective efficient ensure error exact example experience explanation fail failure
  fast feedback find first fix focus follow goal guess guidance guide habit handle hard honest idea identify important
  improve information instead issue job keep large learn less listen long look maintain matter measure memory method mind
  mistake name next note offer often opinion option pair partner plain plan point possible practice prioritize problem
  process program programming provide purpose quick rather read readable reason remember reply respond response result
  review right risk role run safe share short show simple simplest small smallest solution solve specific start stay
  step strive style support take talk task test time together trust uncertain unsure value verify warn without work write
  wrong`),
]);

/** The distinct stems that tell what a text is about. */
export function topicTerms(text: string): Set<string> {
  return new Set(terms(text).filter((term) => !FILLER.has(term)));
}

export function isGeneral(text: string): boolean {
  return terms(text).every((term) => GENERAL.has(term));
}

/** "How do you review code?" is about the assistant. "Can you review this code?" is not. */
export function isAboutAssistant(question: string, name: string): boolean {
  const rest = withoutName(question, name);
  const isRequest = /\b(?:(?<!what |how )(?:can|could|would|will) you|this|these)\b/i.test(rest);
  return /\b(?:you|your|yourself|we)\b/i.test(rest) && !isRequest && isGeneral(rest);
}

/** Matches the name with the words that claim it: "As Sunwell,", "I'm Sunwell", "Sunwell here". */
export function claimOf(name: string): RegExp {
  const lead = String.raw`\b(?:as|I am|I['’]m|my name is|this is|call me)\s+\**`;
  return new RegExp(String.raw`(?:${lead}${namePattern(name)}|${namePattern(name)}(?: here\b|:))\**[,:.!]?\s*`, 'giu');
}

export function withoutName(text: string, name: string): string {
  return replaceName(text.replace(claimOf(name), ''), name, '');
}

export function replaceName(text: string, name: string, replacement: string): string {
  return text.replace(new RegExp(namePattern(name), 'giu'), () => replacement);
}

export function hasName(text: string, name: string): boolean {
  return replaceName(text, name, '') !== text;
}

function namePattern(name: string): string {
  return String.raw`(?<![\p{L}\p{N}])${name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\p{L}\p{N}])`;
}

/** What the assistant says itself: no code blocks, and no quoted lines. */
export function proseOf(reply: string): string {
  return reply.replace(/(```|~~~)[^]*?(?:\1|$)/g, '\n').replace(/^ {0,3}>.*$/gm, '');
}

/** In whole words, whatever their case and punctuation: "unsure" does not say "Sure". */
export function hasPhrase(text: string, phrase: string): boolean {
  return ` ${words(text).join(' ')} `.includes(` ${words(phrase).join(' ')} `);
}

export function sharedCount(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((item) => b.has(item)).length;
}

/** Jaccard's index of two texts' topics. */
export function likeness(a: string, b: string): number {
  const [first, second] = [topicTerms(a), topicTerms(b)];
  const shared = sharedCount(first, second);
  return shared / (first.size + second.size - shared || 1);
}
