import type { Agent } from '../base/agents';
import type { Clock } from '../base/ids';
import { parseSettings, type Settings } from '../base/settings';
import { Knowledge } from '../knowledge/knowledge';
import { userFolder, Users } from '../knowledge/users';
import { type Outlet, outletOf, type View } from '../knowledge/view';
import type { Embedders } from '../models/ports';
import { editorSettingsIn } from '../project/default-store';
import { Workspaces } from '../project/workspaces';
import type { Flags } from './flags';

export interface Store {
  services: { clock: Clock; settings: () => Settings };
  outlet: Outlet;
  view: View;
  /** The user's folder for what is derived here: the project's, or in one that Sunwell does not know the global one. */
  ownFolder: string;
}

interface Opening {
  storage: string;
  flags: Flags;
  agent: Agent;
  cwd: string;
  embeddersFor: (settings: Settings) => Embedders;
  log: (line: string) => void;
}

/** The active user's knowledge, as the agent may see it from its folder. It writes nothing and takes no lock. */
export async function openStore({ storage, flags, agent, cwd, embeddersFor, log }: Opening): Promise<Store> {
  const settings = parseSettings({ ...editorSettingsIn(storage)(), ...flags.settings });
  const [{ active }, project] = await Promise.all([
    new Users(storage).file.read(),
    new Workspaces({ storage, workspace: { uri: cwd } }).look(),
  ]);
  const folders = { global: userFolder(storage, active), workspace: userFolder(project.folder, active) };
  const knowledge = new Knowledge(folders, project.isolation);
  const services = { clock: { now: () => new Date(), newId: () => crypto.randomUUID() }, settings: () => settings };
  const outlet = outletOf({ ...services, knowledge, log, ollamas: embeddersFor(settings) });
  const view = await outlet.viewFor({ agent: flags.agent ? agent : undefined, places: project.places });
  return { services, outlet, view, ownFolder: project.isKnown ? folders.workspace : folders.global };
}
