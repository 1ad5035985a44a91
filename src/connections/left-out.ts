import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { keyOf } from '../project/location';
import { contains } from '../project/project';
import type { Connection } from './connections';

/** What lies within a left-out project is left out with it. A chat in the home folder does not make that a project of all. */
export function isLeftOut({ leftOut }: Pick<Connection, 'leftOut'>, place: string): boolean {
  return leftOut
    .map(keyOf)
    .some(
      (root) =>
        root === place ||
        (isAbsolute(root) && isAbsolute(place) && contains(root, place) && !contains(root, homedir())),
    );
}
