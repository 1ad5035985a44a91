import { stripVTControlCharacters } from 'node:util';
import { forFilesMatching } from '../facts/rule-paths';
import { splitFrontMatter } from './front-matter';
import { within } from './heading-folders';
import type { LeftOut } from './left-out';
import { readRules, type Rule } from './markdown-rules';
import { findBlock, linesOf } from './marked-block';

/** The rules of a file, less Sunwell's own block. Each says so if it holds only for some paths. */
export function rulesOfFile(path: string, text: string, folder = ''): { rules: Rule[]; leftOut: LeftOut[] } {
  const lines = linesOf(stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' '));
  const block = findBlock(path, lines);
  if (block) lines.fill('\n', block.begin, block.end + 1);
  const { body, paths } = splitFrontMatter(lines.join(''));
  const { rules, leftOut } = readRules(body);
  const patterns = paths.length > 0 ? paths : folder ? [`${folder}/**`] : [];
  const limited = (rule: Rule): Rule => ({
    ...rule,
    text: forFilesMatching(within(patterns, rule.folders ?? []), rule.text),
  });
  return { rules: rules.map(limited), leftOut };
}
