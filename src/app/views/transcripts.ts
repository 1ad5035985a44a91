import { oneLine, shorten } from '../../base/text';
import { receiptsOf } from '../../knowledge/receipts';
import type { Uses } from '../../knowledge/services';
import type { SessionRow, TranscriptTurn } from '../../protocol/views';

const MOST_SESSIONS = 50;

export async function sessionRows({ knowledge: { sessions } }: Uses<'knowledge'>): Promise<SessionRow[]> {
  const rows: SessionRow[] = [];
  for (const id of (await sessions.list()).slice(0, MOST_SESSIONS)) {
    // A log that cannot be read is reported by the health, and must not hide the others.
    const turns = (await sessions.read(id).catch(() => undefined))?.turns.filter(({ text }) => text) ?? [];
    if (turns[0]) rows.push({ id, title: shorten(oneLine(turns[0].text), 80), at: (turns.at(-1) ?? turns[0]).at });
  }
  return rows.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}

export async function transcriptOf(
  services: Uses<'knowledge' | 'settings'>,
  session: string,
): Promise<TranscriptTurn[]> {
  const { turns } = await services.knowledge.sessions.read(session);
  return Promise.all(
    turns
      .filter(({ text, reply }) => text || reply?.text)
      .map(async ({ id, text, mode, reply, outcomes, verdict }) => ({
        id,
        text,
        mode,
        reply: reply?.text,
        isStopped: reply?.isCancelled,
        isCut: reply?.isCut,
        model: reply?.model,
        verdict,
        receipts: await receiptsOf(services, id, outcomes),
      })),
  );
}
