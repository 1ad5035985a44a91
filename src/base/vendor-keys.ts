import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Range } from './text';

type Rule = (typeof rules)[number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

// Without the preset's comment filter, through which a pasted "secretlint-disable" would switch redaction off.
const SCANNERS = rules.filter(({ meta }) => meta.type === 'scanner');

/**
 * Runs secretlint's rules without its engine, whose profiler keeps a hundred marks of every scan and searches them all at
 * the next, and which compares each finding with every other. The rules use no more of a context and a source than this.
 */
export async function findVendorKeys(content: string): Promise<Range[]> {
  const found: Range[] = [];
  const report: Context['report'] = ({ range: [start, end] }) => void found.push({ start, end });
  const context = { report, createTranslator: () => () => undefined } as unknown as Context;
  for (const rule of SCANNERS) await rule.create(context, {}).file?.({ content, filePath: 'message.txt' } as Source);
  return found;
}
