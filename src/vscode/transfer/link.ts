import * as vscode from 'vscode';
import { count } from '../../base/text';
import { confirm, inform } from '../dialogs';
import type { Host } from '../host';
import { forLabel } from '../plain-text';

export async function linkProject(host: Host): Promise<void> {
  const core = await host.core();
  const items = (await core.earlierProjects()).map(({ project, facts, chats }) => ({
    project,
    label: forLabel(project),
    description: `${count(facts, 'fact')}, ${count(chats, 'chat')}`,
  }));
  if (items.length === 0)
    return inform('Sunwell remembers no other project. On a new machine, import your export first.');
  const chosen = await vscode.window.showQuickPick(items, { title: 'Where was this project before?' });
  if (!chosen) return;
  const detail = `This project and ${chosen.project} will share one memory, with all that either has now. They cannot be parted again.`;
  if (!(await confirm('Link the two projects?', detail, 'Link'))) return;
  await core.linkProject(chosen.project);
  inform(`This project now has the memory of ${chosen.project}.`);
}
