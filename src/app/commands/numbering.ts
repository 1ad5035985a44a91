import type { Knowledge } from '../../knowledge/knowledge';
import type { Uses } from '../../knowledge/services';

/** A list reorders itself, and a number must mean the row that the user saw beside it. */
export class Numbering {
  private readonly shown = new WeakMap<Knowledge, readonly string[]>();

  note({ knowledge }: Uses<'knowledge'>, rows: readonly { id: string }[]): void {
    this.shown.set(
      knowledge,
      rows.map(({ id }) => id),
    );
  }

  /** The id that a typed number stands for. `rows` serve until a list has been shown. */
  idOf({ knowledge }: Uses<'knowledge'>, typed: string, rows: readonly { id: string }[]): string | undefined {
    return (this.shown.get(knowledge) ?? rows.map(({ id }) => id))[Number(typed) - 1];
  }
}

export function isNumber(typed: string): boolean {
  return /^\d{1,3}$/.test(typed);
}
