// The text of the block in an instruction file: how it is written, and how a teammate's Sunwell reads it again.
import { asData } from '../base/chat';
import { oneLine } from '../base/text';
import type { Topic } from '../base/vocabulary';
import type { LeftOut } from './left-out';
import { findBlock, linesOf, parseMarkdown } from './marked-block';

/** What is passed on to a teammate. Its words say for which paths it holds, and until when. */
export interface SharedStatement {
  text: string;
  topic: Extract<Topic, 'rule' | 'decision' | 'other'>;
}

export interface BlockContent {
  /** All of it as one line, by which the writer knows it again. */
  whole: string;
  statements: (SharedStatement & { line: number })[];
  leftOut: LeftOut[];
  /** Whether it has its author's style or personal facts, which are never read. */
  hasPersonalPart: boolean;
  /** Whether its statements lack the headings that tell rules from facts, as an earlier version wrote them. */
  isUnsorted: boolean;
}

const PROJECT_HEADING = 'About This Project';
const TOPIC_HEADINGS = new Map<SharedStatement['topic'], string>([
  ['rule', 'Rules'],
  ['decision', 'Decisions'],
  ['other', 'Facts'],
]);
const ORDERS = /^(?:For files matching |(?:please )?(?:always|never|no|do not|don['’]?t|use|prefer|avoid|only)\b)/i;

export function projectSection(statements: readonly SharedStatement[]): string[] {
  const parts = [...TOPIC_HEADINGS].flatMap(([topic, heading]) =>
    listUnder(
      `### ${heading}`,
      statements.filter((statement) => statement.topic === topic),
    ),
  );
  return parts.length > 0 ? [`## ${PROJECT_HEADING}`, ...parts] : [];
}

export function userSection(statements: readonly { text: string }[]): string[] {
  return listUnder('## About the User', statements);
}

function listUnder(heading: string, statements: readonly { text: string }[]): string[] {
  return statements.length > 0 ? [heading, statements.map(({ text }) => itemOf(text)).join('\n')] : [];
}

export function itemOf(text: string): string {
  return `- ${asPlainText(text)}`;
}

/**
 * One line that cannot be a marker, a tag or a link, open a comment, a fence or a heading, or pull in a file as
 * CLAUDE.md's `@path` and Copilot's `#file:` do.
 */
export function asPlainText(text: string): string {
  return asData(oneLine(text))
    .replaceAll('<!--', '&lt;!--')
    .replaceAll('-->', '--&gt;')
    .replace(/\\(?=[\\<])|<(?=\S)|(?<=\])[([:]/g, '\\$&')
    .replace(/(?<![\p{L}\p{N}])@(?=\S)/gu, '&#64;')
    .replace(/#(?=\w+:)/g, '&#35;')
    .replace(/^(?:[#>]|```|~~~)/, '\\$&');
}

/** Undoes `asPlainText`. */
export function fromPlainText(written: string): string {
  return written
    .replace(/^\\(?=[#>]|```|~~~)/, '')
    .replaceAll('&#35;', '#')
    .replaceAll('&#64;', '@')
    .replace(/\\([\\<])|(?<=\])\\([([:])/g, '$1$2')
    .replaceAll('--&gt;', '-->')
    .replaceAll('&lt;!--', '<!--')
    .replaceAll('\u200b', '');
}

/** Reads only what stands under the project's heading. Nothing if the file has no block. */
export function readBlock(path: string, text: string): BlockContent | undefined {
  const lines = linesOf(text.replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' '));
  const block = findBlock(path, lines);
  if (!block) return undefined;
  const indent = /^[ \t]*/.exec(lines[block.begin] ?? '')?.[0] ?? '';
  const inner = lines.slice(block.begin + 1, block.end).map((line) => line.replace(indent, ''));
  const content: BlockContent = {
    whole: oneLine(inner.join('')),
    statements: [],
    leftOut: [],
    hasPersonalPart: false,
    isUnsorted: false,
  };
  const isCalled = (heading: string, name: string): boolean => heading.toLowerCase() === name.toLowerCase();
  let isAboutProject = false;
  let topic: SharedStatement['topic'] | undefined;
  const tokens = parseMarkdown(inner.join(''), { skipsInline: true });
  for (const [index, { type, content: written, map }] of tokens.entries()) {
    if (!written.trim()) continue;
    const line = block.begin + 2 + (map?.[0] ?? 0);
    const opening = tokens[index - 1];
    const text = oneLine(fromPlainText(written));
    // A heading within an item is that item's text.
    if (opening?.type === 'heading_open' && opening.level === 0) {
      topic = [...TOPIC_HEADINGS].find(([, name]) => isCalled(text, name))?.[0];
      isAboutProject = isCalled(text, PROJECT_HEADING) || (isAboutProject && topic !== undefined);
    } else if (!isAboutProject) {
      content.hasPersonalPart = true;
    } else if (type === 'inline') {
      content.isUnsorted ||= !topic;
      content.statements.push({ line, text, topic: topic ?? (ORDERS.test(text) ? 'rule' : 'other') });
    } else {
      content.leftOut.push({ line, text, reason: 'it is code or HTML' });
    }
  }
  return content;
}
