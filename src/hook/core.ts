// The part of the hook that reads the store. It is a bundle of its own, which a prepared start never loads.
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { bearingOn } from '../agents/bearing';
import { briefOf } from '../agents/brief';
import { GivenLog } from '../agents/given';
import { blockOf, within } from '../agents/lines';
import { ownInstructions } from '../agents/own-instructions';
import { derivedId } from '../base/ids';
import { messageOf } from '../base/problem';
import { defaultStore } from '../project/default-store';
import { IMPORTED_CHAT } from '../protocol/passages';
import { dataFolder } from '../storage/data-folder';
import { noteRead, withSources } from '../storage/reads';
import { Embedding } from './embedding';
import type { HookEvent } from './event';
import type { Flags } from './flags';
import { readPrepared, requestOf, writePrepared } from './prepared';
import { openStore } from './store';
import { typedIn } from './typed';

/** With its headings, under the 10,000 bytes at which Claude Code and Codex cut a hook's context. */
const MOST_BYTES = 9000;

/** Calls `give` once at most. True if the agent may be given anything here. */
export async function answer(
  flags: Flags,
  event: HookEvent,
  give: (context: string) => void,
  log: (line: string) => void,
): Promise<boolean> {
  const storage = resolve(flags.storage || (await defaultStore(dataFolder())));
  if (!existsSync(storage)) return false;
  const agent = flags.agent ?? event.agent;
  const cwd = realpathSync.native(event.cwd);
  const typed = event.kind === 'prompt' ? typedIn(event.prompt) : '';
  const embedding = new Embedding(storage);
  const madeMs = Date.now();
  let isWhole = true;
  const onDamage = (error: unknown): void => {
    isWhole = false;
    log(messageOf(error));
  };

  const { result, sources } = await withSources(async () => {
    noteRead(__filename);
    const store = await openStore({ storage, flags, agent, cwd, log, embeddersFor: embedding.from });
    const { outlet, view, services } = store;
    if (!view.isInformed) return undefined;
    const basis = await outlet.basis();
    // Ollama works on it while the rest is read.
    const query = typed ? embedding.query(outlet, typed) : undefined;
    const instructed = await ownInstructions(agent, cwd);
    return { ...store, basis, query, instructed, brief: await briefOf(services, view, onDamage, instructed) };
  });
  if (!result) return false;
  const { outlet, view, ownFolder, basis, query, instructed, brief } = result;

  const given = new GivenLog(outlet.folders, agent, event.chat);
  if (event.kind === 'start' || event.kind === 'compaction') given.startAfresh();
  if (event.kind === 'compaction') return true;
  const chat = IMPORTED_CHAT + derivedId(agent, event.chat);
  const bearing = query
    ? await bearingOn(view, { query: await query, chat, brief: brief.lines, instructed }, onDamage).catch(
        (error: unknown) => (onDamage(error), []),
      )
    : [];
  const news = [...brief.lines, ...bearing].filter(({ gift }) => !given.has(gift));
  const lines = within(MOST_BYTES, news);
  const context = await blockOf(lines);
  await view.checkConsent(new Error('Consent was taken back while the hook ran.'));
  if (!(await basis.stands())) throw new Error('Something was forgotten while the hook ran.');
  give(context);
  const occasion = event.kind === 'prompt' ? 'prompt' : 'start';
  given.add({ at: new Date().toISOString(), occasion, gifts: lines.map(({ gift }) => gift) });

  const request = requestOf(flags, event);
  if (isWhole && !readPrepared(storage, request)) {
    const { global, workspace } = outlet.folders;
    const [text, gifts] = [await blockOf(brief.lines), brief.lines.map(({ gift }) => gift)];
    const { holdsUntilMs } = brief;
    const prepared = { request, sources, madeMs, holdsUntilMs, folders: { global, workspace }, text, gifts };
    writePrepared(storage, ownFolder, prepared);
  }
  return true;
}
