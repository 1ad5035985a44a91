import type { Command } from 'commander';
import type { Sunwell } from '../app/api';
import { count } from '../base/text';
import type { Options } from './options';
import { printReport } from './output';
import { run } from './run';

export function declareLink(program: Command): void {
  program
    .command('link [project]')
    .description(
      'give this project the memory of another clone, or of where it was before; with no project, list those there are',
    )
    .option('--keep-apart', 'do not offer to link this clone again')
    .action(run(link));
}

async function link(
  sunwell: Sunwell,
  { json, keepApart }: Options & { keepApart?: boolean },
  [project]: string[],
): Promise<void> {
  if (keepApart) {
    await sunwell.keepClonesApart();
    return printReport(json, 'This clone keeps a memory of its own.');
  }
  if (project) {
    await sunwell.linkProject(project);
    return printReport(json, `This project now has the memory of ${project}.`);
  }
  const projects = await sunwell.earlierProjects();
  const lines = projects.map((one) => `${one.project} (${count(one.facts, 'fact')}, ${count(one.chats, 'chat')})`);
  printReport(json, lines.join('\n') || 'Sunwell remembers no other project.', { projects });
}
