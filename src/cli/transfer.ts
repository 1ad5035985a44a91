import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Sunwell } from '../app/api';
import { refusal } from '../base/problem';
import { count } from '../base/text';
import type { Watch } from '../transfer/plan';
import { indexArchive } from './commands';
import type { Options } from './options';
import { note, printResult, showStatus, warn } from './output';
import { resultAsText } from './result-text';

export async function importFile(
  sunwell: Sunwell,
  { json, dryRun, learn, keepApart }: Options & { dryRun?: boolean; learn: boolean; keepApart?: boolean },
  paths: string[],
): Promise<void> {
  let hasMessages = false;
  for (const path of paths) {
    const preview = await withProgress('Reading', (watch) => sunwell.previewImport(path, watch));
    if (dryRun) {
      printReport(json, [`It holds ${preview.title}.`, ...preview.lines].join('\n'));
      continue;
    }
    const result = await withProgress('Importing', (watch) => preview.accept({ ...watch, keepsApart: keepApart }));
    printReport(json, resultAsText(result));
    hasMessages ||= preview.kind === 'messages';
  }
  if (dryRun) return;
  if (learn && hasMessages) await learnWaiting(sunwell);
  if (learn) await indexArchive(sunwell);
  // The facts are safe by now; this embeds them, so that the first question need not go by keywords.
  await sunwell.settle();
}

export async function learnImports(
  sunwell: Sunwell,
  { json, discard }: Options & { discard?: boolean },
): Promise<void> {
  if (discard) return printReport(json, `Dropped ${count(await sunwell.discardImports(), 'imported message')}.`);
  const { read, waiting } = await learnWaiting(sunwell);
  await indexArchive(sunwell);
  await sunwell.settle();
  printReport(json, `Read ${count(read, 'imported message')}.`, { read, waiting });
}

async function learnWaiting(sunwell: Sunwell): Promise<{ read: number; waiting: number }> {
  const { read, waiting, problem } = await withProgress('Learning', (watch) => sunwell.learnImports(watch));
  if (problem)
    warn({
      ...problem,
      message: `Learning is pending (${waiting}); "sunwell learn" goes on with it. ${problem.message}`,
    });
  return { read, waiting };
}

export async function writeInstructions(
  sunwell: Sunwell,
  { json, write, with: added = [], without = [] }: Options & { write?: boolean; with?: string[]; without?: string[] },
  [file = 'AGENTS.md']: string[],
): Promise<void> {
  const { facts } = await sunwell.instructionChoices(file);
  // A slip here would put a fact into the file.
  const unknown = without.find((id) => !facts.some((fact) => fact.id === id));
  if (unknown) throw refusal(`There is no fact with the id ${unknown}.`);
  const ids = [...facts.filter(({ isTicked }) => isTicked).map(({ id }) => id), ...added].filter(
    (id) => !without.includes(id),
  );
  const edit = await sunwell.planInstructions(file, ids);
  const { path, before, after } = edit;
  const diff =
    before === after
      ? ''
      : createTwoFilesPatch(path, path, before, after, '', '', { headerOptions: FILE_HEADERS_ONLY });
  const isWritten = Boolean(write && diff);
  if (write) await edit.accept();
  const report = isWritten
    ? `Wrote ${path}.`
    : diff
      ? 'Nothing is written until you add --write.'
      : `${path} is up to date.`;
  const listed = facts.map(({ id, text, isPersonal }) => ({ id, text, isPersonal, isTicked: ids.includes(id) }));
  const choices = listed.map(
    ({ id, text, isPersonal, isTicked }) =>
      `[${isTicked ? 'x' : ' '}] ${id}  ${text}${isPersonal ? ' (personal)' : ''}`,
  );
  const text = [diff, ...(write ? [] : choices), report].filter(Boolean).join('\n');
  printResult(json, { report, path, diff, facts: listed, isWritten }, text);
}

export async function offerLink(sunwell: Sunwell): Promise<void> {
  // What keeps the register from being read is reported by the command itself.
  const offer = await sunwell.linkOffer().catch(() => undefined);
  if (offer)
    note(`${offer.message} "sunwell link PATH" joins the two, and "sunwell link --keep-apart" ends this offer.`);
}

export async function link(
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

function printReport(json: boolean | undefined, report: string, fields: object = {}): void {
  printResult(json, { report, ...fields }, report);
}

/** Only at a terminal, where Ctrl+C is the way to cancel: every step can be taken up again. */
async function withProgress<T>(label: string, task: (watch: Watch) => Promise<T>): Promise<T> {
  const onProgress = (done: number, total: number): void =>
    showStatus(`${label}: ${((100 * done) / (total || 1)).toFixed(1)}%`);
  return task({ onProgress }).finally(() => showStatus(''));
}
