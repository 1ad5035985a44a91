import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { type Proposal, proposalsFor, type Sighting } from '../character/evolution';
import { usable } from '../character/verification';
import type { Uses } from '../knowledge/services';
import type { PersonaInForce } from './persona-in-force';
import { isScorable } from './scorable';

/** The sidebar asks after every change, and each of these chats is a log to read. */
const MOST_RATED_CHATS = 12;

export interface OpenProposal extends Proposal {
  before: string;
  /** Of both texts, so that only the change that was shown can be accepted. */
  fingerprint: string;
}

/** The changes to the user's own SOUL.md that they have not answered yet. A project's file is never Sunwell's to change. */
export async function soulProposals(
  services: Uses<'knowledge' | 'settings' | 'souls'>,
  persona: PersonaInForce,
): Promise<OpenProposal[]> {
  const { souls } = services;
  const { entity, suspension } = persona;
  if (!entity || suspension || !services.settings()['persona.enabled']) return [];
  const before = await souls.ownText().catch(() => undefined);
  if (before === undefined || (await souls.ofWorkspace().catch(() => undefined))?.status === 'approved') return [];

  const exemplars = usable(persona)
    .filter(({ is_liked }) => !is_liked)
    .map(({ session_id, timestamp, text }) => ({ session: session_id, at: timestamp, text }));
  return proposalsFor(before, { exemplars, ...(await ratedReplies(services)) })
    .filter(({ id, after }) => !entity.answered.includes(id) && Buffer.byteLength(after) <= LIMITS.soulBytes)
    .map((proposal) => ({ ...proposal, before, fingerprint: derivedId(before, proposal.after) }));
}

async function ratedReplies({ knowledge }: Uses<'knowledge'>): Promise<Record<'liked' | 'disliked', Sighting[]>> {
  const { persona, sessions } = knowledge;
  const rated = (await persona.chats()).filter(
    ({ workspace, replies }) => workspace === persona.workspace && replies.some(({ verdict }) => verdict),
  );
  const found = { liked: [] as Sighting[], disliked: [] as Sighting[] };
  for (const { session } of rated.slice(-MOST_RATED_CHATS)) {
    const turns = (await sessions.read(session).catch(() => undefined))?.turns.filter(isScorable) ?? [];
    for (const { verdict, at, reply } of turns) {
      if (verdict && reply) found[verdict === 'up' ? 'liked' : 'disliked'].push({ session, at, text: reply.text });
    }
  }
  return found;
}
