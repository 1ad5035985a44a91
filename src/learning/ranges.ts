import type { Range } from '../base/text';

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}
