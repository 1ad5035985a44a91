import { createHash } from 'node:crypto';

/** The same parts always give the same id, so that work done twice changes nothing. */
export function derivedId(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

/** Forgetting goes by id in every project, so the same words need another id in each. */
export function idInProject(id: string, project: string): string {
  return `${id}-${derivedId(project).slice(0, 8)}`;
}

/** Undoes `idInProject`, so that the words are still known after their project has moved. */
export function idOfWords(id: string): string {
  return id.replace(/-[\da-f]{8}$/, '');
}

/** Time and randomness, passed in so that tests can fix them. */
export interface Clock {
  now(): Date;
  newId(): string;
}
