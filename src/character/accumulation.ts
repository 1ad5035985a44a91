import { MIN_D9 } from './admission';
import { rounded } from './coherence';
import type { ChatScores, Exemplar, Library, ReplyScore, Trend } from './exemplar';

/** The figures describe the persona as it is now, so that it can recover, and cannot rest on old chats. */
const RECENT_CHATS = 10;
const FEWEST_FOR_A_TREND = 4;
const FEWEST_SIGNALS = 3;
const TREND_STEP = 0.05;

export interface Accumulation {
  chats: number;
  /** Of all replies: exemplars alone would never average under the threshold. */
  meanD9: number;
  /** The share of replies with a self-reference that is not mechanical. */
  selfReferenceRate: number;
  /** The share of chats with a reply that was fit to be an exemplar. */
  emergenceRate: number;
  trend: Trend;
}

/** `chats` are oldest first. */
export function accumulationOf(chats: readonly ChatScores[]): Accumulation {
  const recent = chats.slice(-RECENT_CHATS);
  const replies = recent.flatMap((chat) => chat.replies);
  return {
    chats: recent.length,
    meanD9: mean(replies.map(({ d9 }) => d9)),
    selfReferenceRate: mean(replies.map((reply) => Number(isSelfReferring(reply)))),
    emergenceRate: mean(recent.map((chat) => Number(hasEmerged(chat)))),
    trend: trendOf(recent),
  };
}

/** The later half of the chats against the earlier, on coherence and self-reference alike. */
function trendOf(chats: readonly ChatScores[]): Trend {
  if (chats.length < FEWEST_FOR_A_TREND) return 'stable';
  const strengths = chats.map(({ replies }) =>
    mean(replies.map((reply) => (reply.d9 + Number(isSelfReferring(reply))) / 2)),
  );
  const half = Math.floor(chats.length / 2);
  const change = mean(strengths.slice(-half)) - mean(strengths.slice(0, half));
  return change > TREND_STEP ? 'improving' : change < -TREND_STEP ? 'declining' : 'stable';
}

function isSelfReferring({ selfReference }: ReplyScore): boolean {
  return selfReference !== undefined && selfReference !== 'mechanical';
}

function hasEmerged({ replies }: ChatScores): boolean {
  return replies.some((reply) => isSelfReferring(reply) && reply.d9 >= MIN_D9 && reply.verdict !== 'down');
}

/** From 0 to 1, or `null` where there is too little to tell. */
export interface TrustTensor {
  technical_competence: number | null;
  social_reliability: number | null;
  temporal_consistency: number | null;
  identity_coherence: number | null;
  identity_accumulation: number;
}

/** `ratings` are the user's, from 1 to 5, of how well Sunwell's answers fit them. */
export function trustOf(chats: readonly ChatScores[], ratings: readonly number[]): TrustTensor {
  const { meanD9, emergenceRate, trend } = accumulationOf(chats);
  const thumbs = chats.flatMap(({ replies }) =>
    replies.flatMap(({ verdict }) => (verdict ? Number(verdict === 'up') : [])),
  );
  const byChat = chats.slice(-RECENT_CHATS).map((chat) => accumulationOf([chat]).meanD9);
  const spread = Math.sqrt(byChat.reduce((sum, d9) => sum + (d9 - mean(byChat)) ** 2, 0) / byChat.length);
  const forTrend = { improving: 0.3, stable: 0.2, declining: 0.1 }[trend];
  return {
    technical_competence: thumbs.length >= FEWEST_SIGNALS ? mean(thumbs) : null,
    social_reliability:
      ratings.length > 0 ? mean(ratings.slice(-RECENT_CHATS).map((rating) => (rating - 1) / 4)) : null,
    temporal_consistency: byChat.length >= FEWEST_SIGNALS ? rounded(1 - 2 * spread) : null,
    identity_coherence: chats.length > 0 ? meanD9 : null,
    identity_accumulation: chats.length > 0 ? rounded(0.4 * emergenceRate + 0.3 * meanD9 + forTrend) : 0.5,
  };
}

export function libraryOf(lct: string, exemplars: Exemplar[], chats: readonly ChatScores[], now?: Date): Library {
  const { emergenceRate, trend } = accumulationOf(chats);
  const scores = exemplars.map(({ coherence_metrics }) => coherence_metrics.d9_score);
  return {
    version: 1,
    entity_lct: lct,
    exemplars,
    total_sessions_with_identity: chats.filter(hasEmerged).length,
    identity_emergence_rate: emergenceRate,
    accumulation_metrics: { avg_d9: mean(scores), best_d9: Math.max(0, ...scores), stability_trend: trend },
    last_updated: now?.toISOString(),
  };
}

export function mean(values: readonly number[]): number {
  return rounded(values.reduce((sum, value) => sum + value, 0) / (values.length || 1));
}
