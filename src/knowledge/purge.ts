import { rm } from 'node:fs/promises';
import { SCOPES } from '../base/vocabulary';
import { briefsFolder } from '../storage/disposable';
import { removeAbandonedCopies } from '../storage/locks';
import { purgedOwnWords, purgedVersion } from '../style/purging';
import { Eraser } from './eraser';
import type { Draft, Knowledge } from './knowledge';
import { dropStaleVectors } from './searching';
import type { Tombstone } from './tombstones';

/** Removes what a tombstone names from one workspace and the global scope. Doing it twice writes nothing. Gives what failed. */
export async function purge(knowledge: Knowledge, draft: Draft, tombstone: Tombstone, now: Date): Promise<unknown[]> {
  const { identity, persona, sessions, folders } = knowledge;
  const eraser = new Eraser(tombstone);
  const items = new Set(tombstone.items);
  const steps = [
    // First, or a window that stalled in the middle of a commit could put its copy in place behind the purge.
    ...[folders.global, folders.workspace, sessions.folder].map((folder) => () => removeAbandonedCopies(folder)),
    ...[folders.global, folders.workspace].map(
      (folder) => () => rm(briefsFolder(folder), { recursive: true, force: true }),
    ),
    ...draft.kinds.map(
      (kind) => () =>
        kind.change((item) => (items.has(item.id) ? undefined : unlessSame(item, kind.purged(item, eraser)))),
    ),
    () => dropStaleVectors(knowledge),
    ...SCOPES.map(
      (scope) => () =>
        identity.histories[scope].update((history) =>
          unlessSame(history, {
            ...history,
            versions: history.versions.map((version) => purgedVersion(version, eraser)),
          }),
        ),
    ),
    // Before the exemplars, since the logs tell which replies drew on an item.
    () => sessions.rewrite((records, session) => eraser.log(records, session)),
    () => knowledge.archive.index.prune(),
    // An exemplar is signed as it stands, so it goes whole.
    () =>
      persona.withdraw(
        'forget',
        ({ turn_id, text, self_reference_snippet }) =>
          [text, self_reference_snippet].some((part) => eraser.reply(turn_id, part) !== part),
        now,
      ),
    () =>
      persona.changeChats((chats) =>
        chats
          .map((chat) => ({ ...chat, replies: chat.replies.filter(({ turn }) => !eraser.takes(turn)) }))
          .filter(({ replies }) => replies.length > 0),
      ),
    () => identity.own.update((own) => unlessSame(own, purgedOwnWords(own, eraser))),
  ];
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => failures.push(error));
  return failures;
}

/** The stores write nothing when they are given back the same object. */
function unlessSame<T>(before: T, after: T): T {
  return JSON.stringify(before) === JSON.stringify(after) ? before : after;
}
