import { stripVTControlCharacters } from 'node:util';
import { refusal } from '../base/problem';
import { oneLine } from '../base/text';
import { dayOf } from '../base/time';
import type { Fact } from '../facts/fact';
import { withEnd } from '../facts/rule-end';
import type { Uses } from '../knowledge/services';
import { respell } from '../storage/letter-case';
import { refuseNewerVersion } from '../storage/validation';
import { readBlock, type SharedStatement } from './block-text';
import { importedIds } from './import-queue';
import type { LeftOut } from './left-out';
import { idOfOwnBlock, idOfOwnStatement, isAboutItsAuthor, LIST_NAMES, teamExportSchema } from './sharing';

type Reader = Uses<'clock' | 'knowledge' | 'workspaces'>;
type Placed = SharedStatement & Pick<LeftOut, 'line' | 'place'>;

/** What a teammate passed on. All of it stays in the project. */
export interface Shared {
  statements: Placed[];
  leftOut: LeftOut[];
  remarks: string[];
}

/** What would show the preview one text and a model another. Joiners stay, which some scripts need. */
const INVISIBLE = /(?![\u200c\u200d])\p{Cf}/gu;

export async function sharedInBlock(services: Reader, path: string, text: string): Promise<Shared> {
  const block = readBlock(path, stripVTControlCharacters(text));
  const nothing = (...remarks: string[]): Shared => ({ statements: [], leftOut: [], remarks });
  if (!block?.whole) return nothing();
  if ((await importedIds(services.knowledge)).has(idOfOwnBlock(block.whole)))
    return nothing("Sunwell's block is your own, and teaches nothing.");
  if (block.isUnsorted && (await hasTakenBack(services)))
    return nothing(
      "Sunwell's block is of an earlier version, and may be your own. It is read once it is written again.",
    );
  const { statements, leftOut } = await sift(services, block.statements);
  const remarks = block.hasPersonalPart ? ["The style and personal facts of the block's author are left out."] : [];
  return { statements, leftOut: [...block.leftOut, ...leftOut], remarks };
}

export async function sharedInExport(services: Reader, path: string, written: unknown): Promise<Shared> {
  const respelled = respell(written, teamExportSchema);
  refuseNewerVersion(path, respelled, 1);
  const { data, error } = teamExportSchema.safeParse(respelled);
  if (!data) {
    const [{ path: field = [], message = '' } = {}] = error.issues;
    throw refusal(
      `${path}: it is not a valid export for a team (${[field.join('.'), message].filter(Boolean).join(': ')}).`,
    );
  }
  const all = (['rule', 'decision', 'other'] as const).flatMap((topic) =>
    data[LIST_NAMES[topic]].map((text, index) => ({
      text,
      topic,
      place: `${LIST_NAMES[topic].slice(0, -1)} ${index + 1}`,
    })),
  );
  const numbered = all.map((statement, line) => ({ ...statement, line }));
  return { ...(await sift(services, numbered)), remarks: [] };
}

/** An earlier version kept no record of what it wrote, so its block could bring back what the user has since taken back. */
async function hasTakenBack({ knowledge: { facts } }: Reader): Promise<boolean> {
  const isChanged = ({ scope, isEdited, retired }: Fact): boolean =>
    scope === 'workspace' && Boolean(isEdited ?? retired);
  return (await facts.erasedIds()).size > 0 || (await facts.all()).some(isChanged);
}

async function sift(services: Reader, all: readonly Placed[]): Promise<Omit<Shared, 'remarks'>> {
  const { knowledge, workspaces, clock } = services;
  const ledger = await importedIds(knowledge);
  const held = new Set((await knowledge.facts.inForce()).map(({ text }) => text));
  const sifted: Omit<Shared, 'remarks'> = { statements: [], leftOut: [] };
  for (const statement of all) {
    const text = oneLine(stripVTControlCharacters(statement.text).replace(INVISIBLE, '')).normalize();
    if (!text) continue;
    const { until } = statement.topic === 'decision' ? { until: undefined } : withEnd(text);
    // What is still held counts as known. What is not may have been forgotten, so it is not shown.
    if (!held.has(text) && ledger.has(idOfOwnStatement(workspaces.key, text)))
      sifted.leftOut.push({ ...statement, text: '', reason: 'it came from you' });
    else if (isAboutItsAuthor(text)) sifted.leftOut.push({ ...statement, text, reason: 'it is about its author' });
    else if (until && until < dayOf(clock.now()))
      sifted.leftOut.push({ ...statement, text, reason: 'its last day is over' });
    else sifted.statements.push({ ...statement, text });
  }
  return sifted;
}
