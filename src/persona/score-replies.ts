import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Session, Turn } from '../archive/session';
import { LIMITS } from '../base/limits';
import { namesIn } from '../base/terms';
import { words } from '../base/text';
import { assess, type Assessment, exemplarId, exemplarOf, isNearDuplicate, isOverRate } from '../character/admission';
import type { ChatScores, Entity, Exemplar, ReplyScore } from '../character/exemplar';
import { upToDate, type Uses } from '../knowledge/services';
import { stampOf } from '../storage/files';
import { addExemplars } from './commit-exemplars';
import { changePersona, entityOf, personaInForce, type PersonaInForce } from './persona-in-force';
import { isScorable, utteranceAt } from './scorable';

/** The session pipeline: scores each reply in this project's logs once, whenever and wherever it was given. */
export class ReplyScorer {
  /** The logs as they were when this window last went through them. */
  private readonly seen = new Map<string, string | undefined>();

  constructor(private readonly services: Uses<'clock' | 'device' | 'knowledge' | 'settings' | 'souls'>) {}

  /** Whether anything was scored. It calls no model. */
  async run(signal: AbortSignal): Promise<boolean> {
    const { sessions } = this.services.knowledge;
    let hasScored = false;
    for (const id of (await sessions.list()).slice(0, LIMITS.scoredChats).reverse()) {
      signal.throwIfAborted();
      const signature = (await stampOf(join(sessions.folder, `${id}.jsonl`)))?.signature;
      if (this.seen.get(id) === signature) continue;
      const outcome = await scoreChat(await upToDate(this.services), id, signal);
      if (outcome !== 'postponed') this.seen.set(id, signature);
      hasScored ||= outcome === 'scored';
    }
    return hasScored;
  }
}

interface Judged {
  turn: Turn;
  index: number;
  text: string;
  assessment: Assessment;
}

async function scoreChat(
  services: Uses<'clock' | 'device' | 'knowledge' | 'settings' | 'souls'>,
  id: string,
  signal: AbortSignal,
): Promise<'scored' | 'unchanged' | 'postponed'> {
  const { knowledge } = services;
  const basis = await knowledge.basis();
  // A log that cannot be read is reported by the health.
  const session = await knowledge.sessions.read(id).catch(() => undefined);
  const due = session ? dueTurns(session, await knowledge.persona.chats()) : [];
  if (!session || due.length === 0) return 'unchanged';
  const { soul, suspension } = await personaInForce(services);
  if (suspension) return 'postponed';

  const judged: Judged[] = [];
  for (const turn of due) {
    const index = session.turns.indexOf(turn);
    const utterance = utteranceAt(session, index);
    const assessment = assess(utterance, soul, services.settings()['persona.expression']);
    judged.push({ turn, index, text: utterance.text, assessment });
    await setImmediate();
    signal.throwIfAborted();
  }
  const record = async (persona: PersonaInForce): Promise<'scored' | 'postponed'> => {
    if (persona.suspension) return 'postponed';
    const entity = await entityOf(services, persona);
    // Another window may have been quicker.
    const stillDue = dueTurns(session, await knowledge.persona.chats());
    for (const one of judged.filter(({ turn }) => stillDue.includes(turn))) {
      signal.throwIfAborted();
      const withdrawal = persona.trail.withdrawn.get(exemplarId(one.turn.id));
      await recordScore(services, entity, one, withdrawal === 'remove' || withdrawal === 'forget');
    }
    return 'scored';
  };
  return changePersona(services, record, { basis, isUnasked: true, otherwise: () => 'postponed' as const });
}

/** The replies that have no score yet, or a new thumb. */
function dueTurns({ id, turns }: Session, chats: readonly ChatScores[]): Turn[] {
  const known = chats.find(({ session }) => session === id);
  const oldestKept = chats.length >= LIMITS.scoredChats ? chats[0]?.at : undefined;
  const due = turns.filter(isScorable).filter((turn) => {
    const score = known?.replies.find((reply) => reply.turn === turn.id);
    return !score || score.verdict !== turn.verdict;
  });
  return !known && oldestKept && due.every(({ at }) => at <= oldestKept) ? [] : due;
}

async function recordScore(
  services: Uses<'clock' | 'device' | 'knowledge'>,
  entity: Entity,
  judged: Judged,
  isBarred: boolean,
): Promise<void> {
  const { persona } = services.knowledge;
  const now = services.clock.now();
  const { turn, index, text, assessment } = judged;
  const { id, session, at, verdict } = turn;
  const chats = await persona.chats();
  const library = await persona.exemplars('workspace');
  const fit = exemplarOf(text, assessment, { session, turn: id, index, at }, entity);
  const isKept = library.some(({ turn_id }) => turn_id === id);
  const isLiked = verdict === 'up';
  const isAdmitted =
    fit !== undefined &&
    !isKept &&
    !isBarred &&
    verdict !== 'down' &&
    (isLiked || !isOverRate(fit, chats)) &&
    !isNearDuplicate(fit, library) &&
    !(await repeatsAFact(services, fit));

  if (verdict === 'down') await persona.withdraw('dislike', ({ turn_id }) => turn_id === id, now);
  else if (isKept && isLiked) await persona.mark(exemplarId(id), { is_liked: true }, now);
  else if (isAdmitted) await addExemplars(services, 'workspace', [{ ...fit, is_liked: isLiked || undefined }], 'admit');

  const { replies = [] } = chats.find((chat) => chat.session === session) ?? {};
  const earlier = replies.find((reply) => reply.turn === id);
  // A thumb does not score a reply again: the setting or the soul may have changed since.
  const score: ReplyScore = {
    ...(earlier ?? { turn: id, at, d9: assessment.d9, selfReference: assessment.selfReference?.type }),
    verdict,
    wasAdmitted: earlier?.wasAdmitted ?? (isAdmitted || isKept || undefined),
  };
  const all = [...replies.filter((reply) => reply !== earlier), score];
  const last = all.reduce((latest, reply) => (reply.at > latest ? reply.at : latest), at);
  const chat = { session, workspace: persona.workspace, at: last, replies: all };
  await persona.changeChats((stored) => [...stored.filter((other) => other.session !== session), chat]);
  await persona.change('workspace', (exemplars) => [...exemplars], now);
  await persona.change('global', (exemplars) => [...exemplars], now);
}

/** A snippet is in prompts for months, and would go on telling the model a fact that has since been replaced. */
async function repeatsAFact({ knowledge }: Uses<'knowledge'>, exemplar: Exemplar): Promise<boolean> {
  const snippet = exemplar.self_reference_snippet;
  const names = namesIn(snippet).filter((name) => name !== exemplar.identity_name);
  const spoken = new Set(/\byour?\b/i.test(snippet) ? words(snippet) : []);
  return (await knowledge.facts.all()).some(
    ({ text }) =>
      names.some((name) => text.includes(name)) || spoken.has(text.slice(text.lastIndexOf(' ') + 1).toLowerCase()),
  );
}
