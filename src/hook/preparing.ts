import { briefOf } from '../agents/brief';
import { instructedBy } from '../agents/instructed';
import { blockOf } from '../agents/lines';
import { ownInstructions } from '../agents/own-instructions';
import { messageOf } from '../base/problem';
import { noteRead, withSources } from '../storage/reads';
import type { Prepared } from './prepared';
import { findProject, type Opening, openStore, type Store } from './store';

/** Works out all that does not depend on the prompt. It is not `isWhole` if a file could not be read. */
export async function prepare(
  opening: Opening,
  request: string,
): Promise<{ store: Store; prepared: Prepared; isWhole: boolean }> {
  const madeMs = Date.now();
  const failures: unknown[] = [];
  const { result, sources } = await withSources(async () => {
    // Another version may word it differently.
    noteRead(__filename);
    const project = await findProject(opening);
    const store = await openStore(opening, project);
    const gists = store.view.isInformed ? await ownInstructions(opening.agent, opening.cwd) : [];
    const brief = await briefOf(store.services, store.view, (error) => failures.push(error), instructedBy(gists));
    return { store, project, gists, brief };
  });
  const { store, ...worked } = result;
  for (const failure of failures) opening.log(messageOf(failure));
  const { global, workspace } = store.outlet.folders;
  const text = await blockOf(worked.brief.lines);
  const prepared = {
    request,
    sources,
    madeMs,
    folders: { global, workspace },
    text,
    isLarge: await store.isLarge(),
    ...worked,
  };
  return { store, prepared, isWhole: failures.length === 0 };
}
