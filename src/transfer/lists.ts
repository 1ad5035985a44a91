import { z } from 'zod';
import type { Scope } from '../base/vocabulary';
import { KIND_NAMES, type KindName, type Knowledge, schemaOf, type StoredAs } from '../knowledge/knowledge';
import type { Memories } from '../memory/memories';
import type { Item } from '../memory/memory';
import type { Scoped } from '../storage/scoped-items';

/** One list for each kind of memory. `Also` is what each item has besides what is stored. */
export type Lists<Also = unknown> = { [Name in KindName]: (StoredAs<Name> & Also)[] };

/** The schema of each list. An export from before a kind existed lacks that one. */
export function listSchemas<Also>(also: { [Field in keyof Also]: z.ZodType<Also[Field]> }): {
  [Name in KindName]: z.ZodType<Lists<Also>[Name]>;
} {
  return byKind((name) => z.array(schemaOf(name).extend(also)).default([]));
}

export async function listsOf(knowledge: Knowledge): Promise<Lists<{ scope: Scope }>> {
  const lists = await Promise.all(knowledge.kinds.map((kind) => kind.all()));
  return byKind((name) => lists[KIND_NAMES.indexOf(name)]);
}

/** As they are stored, where the file says the scope. */
export function inScope(wanted: Scope, lists: Lists<{ scope: Scope }>): Lists {
  const listOf = (name: KindName): readonly Scoped<Item>[] => lists[name];
  return byKind((name) => listOf(name).flatMap(({ scope, ...item }) => (scope === wanted ? [item] : [])));
}

/** Adds what is lacking, and gives that. */
export function mergeLists(knowledge: Knowledge, scope: Scope, lists: Lists): Promise<Lists> {
  return knowledge.commit(async (draft) => {
    const added = new Map<KindName, Item[]>();
    for (const name of KIND_NAMES) added.set(name, await (draft[name] as Memories).merge(scope, lists[name]));
    return byKind((name) => added.get(name));
  });
}

/** TypeScript cannot follow that each name keeps its own type. */
function byKind<Result>(valueOf: (name: KindName) => unknown): Result {
  return Object.fromEntries(KIND_NAMES.map((name) => [name, valueOf(name)])) as Result;
}
