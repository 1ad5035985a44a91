import type { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Range } from './text';

type Rule = (typeof rules)[number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

/** Every key that the rules know has a run as long. Most sentences have none, and need not wait for them to load. */
const MAY_HOLD_A_KEY = /\S{16}/;

/**
 * Runs secretlint's rules without its engine, whose profiler keeps a hundred marks of every scan and searches them all at
 * the next, and which compares each finding with every other. The rules use no more of a context and a source than this.
 */
export async function findVendorKeys(content: string): Promise<Range[]> {
  if (!MAY_HOLD_A_KEY.test(content)) return [];
  const preset = await import('@secretlint/secretlint-rule-preset-recommend');
  // Without the preset's comment filter, through which a pasted "secretlint-disable" would switch redaction off.
  const scanners = preset.rules.filter(({ meta }) => meta.type === 'scanner');
  const found: Range[] = [];
  const report: Context['report'] = ({ range: [start, end] }) => void found.push({ start, end });
  const context = { report, createTranslator: () => () => undefined } as unknown as Context;
  for (const rule of scanners) await rule.create(context, {}).file?.({ content, filePath: 'message.txt' } as Source);
  return found;
}
