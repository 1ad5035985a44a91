import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Agent, AGENT_TITLES } from '../base/agents';
import { messageOf } from '../base/problem';
import type { ConnectionFault } from '../protocol/connections';
import { isApproved } from './codex-approval';
import { Configuration } from './configuration';
import { type Path, valueAt } from './editing';
import { entriesOf, type Files } from './entries';
import type { Installed, Installer } from './installer';

/** The setting by which each agent runs no hook at all. */
const HOOKS_OFF: Partial<Record<Agent, { file: keyof Files; path: Path; value: boolean }>> = {
  'claude-code': { file: 'hooks', path: ['disableAllHooks'], value: true },
  codex: { file: 'mcp', path: ['features', 'hooks'], value: false },
  gemini: { file: 'hooks', path: ['hooksConfig', 'enabled'], value: false },
};

/** Why an agent that the user has said yes to gets nothing from this store, or not all. Never rejects. */
export async function faultsOf(agent: Agent, installer: Installer, storage: string): Promise<ConnectionFault[]> {
  const title = AGENT_TITLES[agent];
  try {
    const installed = await installer.installed(agent);
    if (!installed) return [mendable(`Sunwell's hooks are not installed in ${title}.`)];
    const { launch } = installed;
    if (launch.storage !== storage) return [mendable(`${title} is served from another store, ${launch.storage}.`)];
    const needed = [installer.launcherOf(agent), launch.runtime, join(launch.installation, 'dist', 'hook.js')];
    const gone = needed.find((path) => !existsSync(path));
    if (gone) return [mendable(`${title}'s hooks need ${gone}, which is gone.`)];
    return await faultsInFiles(agent, installed, installer.launcherOf(agent));
  } catch (error) {
    return [{ kind: 'unreadable', message: messageOf(error) }];
  }
}

async function faultsInFiles(agent: Agent, { files }: Installed, launcher: string): Promise<ConnectionFault[]> {
  const title = AGENT_TITLES[agent];
  const hooks = await Configuration.read(files.hooks);
  const read = { hooks, mcp: files.mcp && files.mcp !== files.hooks ? await Configuration.read(files.mcp) : hooks };
  const entries = entriesOf(agent, files, launcher);
  const missing = entries.find((entry) => {
    const file = entry.kind === 'hook' ? hooks : read.mcp;
    return !file.hasUsersOwn(entry) && !entry.find(file.data).some(({ isCurrent }) => isCurrent);
  });
  if (missing) return [mendable(`${missing.file} no longer has Sunwell's entry under ${missing.at.join('.')}.`)];

  const off = HOOKS_OFF[agent];
  if (off && valueAt(read[off.file].data, off.path) === off.value) {
    const message = `${title} runs no hooks while ${off.path.join('.')} is ${off.value} in ${read[off.file].path}.`;
    return [{ kind: 'hooks-off', message }];
  }
  if (agent !== 'codex') return [];
  const ours = entries.filter(({ kind }) => kind === 'hook');
  if ((await Promise.all(ours.map((hook) => isApproved(hook, hooks, read.mcp)))).every(Boolean)) return [];
  const message =
    "Codex skips Sunwell's two hooks until you approve them. Start Codex and do so there, or type /hooks.";
  return [{ kind: 'awaits-approval', message }];
}

function mendable(message: string): ConnectionFault {
  return { kind: 'not-installed', message };
}
