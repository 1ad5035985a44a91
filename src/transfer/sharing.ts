// What may pass between teammates, on the way out and on the way in.
import { z } from 'zod';
import { derivedId } from '../base/ids';
import { words } from '../base/text';
import type { Fact } from '../facts/fact';
import { forFilesMatching, pathsOf } from '../facts/rule-paths';
import type { Uses } from '../knowledge/services';
import { readBlock, type SharedStatement } from './block-text';
import { markImported } from './import-queue';

export const TEAM_FORMAT = 'sunwell-team';

const texts = z.array(z.string()).default([]);
/** Nothing but words: no id, date or name that would tell who made it, when or where. */
export const teamExportSchema = z.strictObject({
  format: z.literal(TEAM_FORMAT),
  version: z.literal(1),
  rules: texts,
  decisions: texts,
  facts: texts,
});
export type TeamExport = z.infer<typeof teamExportSchema>;

export const LIST_NAMES = { rule: 'rules', decision: 'decisions', other: 'facts' } as const;

/** A fact in another language has its paths from a translation, which the teammate does not get. */
export function sharedStatementOf({ text, topic, paths, until }: Fact): SharedStatement {
  return {
    text: paths && !pathsOf(text) ? forFilesMatching(paths, text) : text,
    topic: topic === 'decision' ? topic : topic === 'rule' || paths || until ? 'rule' : 'other',
  };
}

/** "Ask me first" and "unless User says so" hold for whoever works there. */
const ANY_USER =
  /\b(?:(?:unless|until|when(?:ever)?|before|after|if|only what|than) (?:I|User)\b(?!['’]s)|(?:ask|tell|show|warn|give|let|remind|with|to|for|from) (?:me|User)\b(?!['’]s)|(?:my|User['’]s) (?:team|project|repo\w*|app|code\w*|changes|approval|permission|review|branch|go-ahead|say-so)\b)/gi;
/** "User input is escaped" and "User IDs are UUIDs" speak of the product's users, and "the User model" of its code. */
const PRODUCTS_USERS =
  /\b(?:[Tt]he|[Aa]|[Ee]ach|[Ee]very|[Aa]ny) User\b(?!['’]s)|\bUser (?!(?:is|was|has|does|[a-z]+ly|always|never|also)\b)[\w-]+ (?:is|are|must|should|may|can|go|goes|live|stay|have|never|always)\b/g;
const AUTHOR = /(?<![\w./@-])(?:User|I|[Mm]y|[Mm]e|[Mm]ine|[Mm]yself)(?![\w-]|[./]\w)/;

/** Whether a statement tells of whoever made it, and so would not be true of a teammate. In doubt it does. */
export function isAboutItsAuthor(text: string): boolean {
  return AUTHOR.test(
    text
      .replace(/`[^`]*`/g, '')
      .replace(ANY_USER, '')
      .replace(PRODUCTS_USERS, ''),
  );
}

const EMAIL = /(?<![\w.+-])(?!git@)[\w.+-]+@[a-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}\b/i;
const PHONE =
  /(?<![\w.+-])(?:\+\d{1,3}(?:[ .-]?\(?\d\)?){7,12}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|0\d{2,4}[ /]\d{3,4} ?\d{3,4})(?![\w-]|\.\d)/;

export function hasContactDetails(text: string): boolean {
  return EMAIL.test(text) || PHONE.test(text);
}

/** In the ledger of imports, these say "this came from you". They outlive a forgetting, and hold no text. */
export function idOfOwnBlock(whole: string): string {
  return derivedId('own block', words(whole).join(' '));
}

export function idOfOwnStatement(project: string, text: string): string {
  return derivedId('own statement', project, words(text).join(' '));
}

/** Comes before a block or an export leaves, so that Sunwell never learns from what it gave. */
export async function markAsOwn(
  { knowledge, workspaces }: Uses<'knowledge' | 'workspaces'>,
  statements: readonly string[],
  block?: string,
): Promise<void> {
  const ids = statements.map((text) => idOfOwnStatement(workspaces.key, text));
  await markImported(knowledge, block === undefined ? ids : [...ids, idOfOwnBlock(block)]);
}

export async function markBlockAsOwn(
  services: Uses<'knowledge' | 'workspaces'>,
  path: string,
  text: string,
): Promise<void> {
  const block = readBlock(path, text);
  if (block)
    await markAsOwn(
      services,
      block.statements.map((one) => one.text),
      block.whole,
    );
}
