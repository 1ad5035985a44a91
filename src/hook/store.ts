import { randomUUID } from 'node:crypto';
import type { Agent } from '../base/agents';
import { parseSettings, type Settings } from '../base/settings';
import { Knowledge } from '../knowledge/knowledge';
import type { Uses } from '../knowledge/services';
import type { Basis } from '../knowledge/terms';
import { userFolder, Users } from '../knowledge/users';
import { type Outlet, outletOf, type View } from '../knowledge/view';
import type { Embedders } from '../models/ports';
import { editorSettingsIn } from '../project/default-store';
import { Isolation } from '../project/isolation';
import { type Sighting, Workspaces } from '../project/workspaces';
import type { ScopeFolders } from '../storage/scoped-items';
import type { Flags } from './flags';

export interface Store {
  services: Uses<'clock' | 'settings'>;
  outlet: Outlet;
  view: View;
  /** From before anything was read. */
  basis: Basis;
  isLarge: () => Promise<boolean>;
  /** Reads what any search needs, for while Ollama embeds the prompt. Never rejects. */
  readAhead: (model: string) => Promise<void>;
}

export interface Opening {
  storage: string;
  flags: Flags;
  agent: Agent;
  cwd: string;
  embeddersFor: (settings: Settings) => Embedders;
  log: (line: string) => void;
  /** The resident's: what it has opened, the last used last. */
  held?: Map<string, Knowledge>;
}

/** Of about 1,000 passages each. */
const SHARDS_OF_A_LARGE_ARCHIVE = 4;
const MOST_HELD = 4;

export function findProject({ storage, cwd }: Opening): Promise<Sighting> {
  return new Workspaces({ storage, workspace: { uri: cwd } }).look();
}

/** The active user's knowledge, as the agent may see it in a project. It writes nothing and takes no lock. */
export async function openStore(
  { storage, flags, embeddersFor, log, held }: Opening,
  project: Sighting,
): Promise<Store> {
  const settings = parseSettings({ ...editorSettingsIn(storage)(), ...flags.settings });
  const { active } = await new Users(storage).file.read();
  const folders = { global: userFolder(storage, active), workspace: userFolder(project.folder, active) };
  const knowledge = await knowledgeOf(folders, project, held).current();
  const services = { clock: { now: () => new Date(), newId: randomUUID }, settings: () => settings };
  const outlet = outletOf({ ...services, knowledge, log, ollamas: embeddersFor(settings) });
  const basis = await outlet.basis();
  const view = await outlet.viewFor({ agent: flags.agent, places: project.places });
  async function readAhead(model: string): Promise<void> {
    const { archive, recall } = knowledge;
    const indexFacts = async (): Promise<unknown> => {
      const facts = await view.facts();
      recall.keywords.follow(facts);
      return recall.vectors.vectorsOf(facts, model);
    };
    await Promise.allSettled([indexFacts(), archive.index.shards(), knowledge.withheld(new Date())]);
  }
  const isLarge = async (): Promise<boolean> =>
    (await knowledge.archive.index.size().catch(() => 0)) >= SHARDS_OF_A_LARGE_ARCHIVE;
  return { services, outlet, view, basis, isLarge, readAhead };
}

function knowledgeOf(folders: ScopeFolders, { folder, mustBeIsolated }: Sighting, held: Opening['held']): Knowledge {
  const key = JSON.stringify([folders, mustBeIsolated]);
  const knowledge = held?.get(key) ?? new Knowledge(folders, new Isolation(folder, mustBeIsolated));
  if (!held) knowledge.archive.index.readSparingly();
  held?.delete(key);
  held?.set(key, knowledge);
  for (const oldest of [...(held?.keys() ?? [])].slice(0, -MOST_HELD)) held?.delete(oldest);
  return knowledge;
}
