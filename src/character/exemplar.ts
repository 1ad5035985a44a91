import { z } from 'zod';
import { SELF_REFERENCE_TYPES } from './self-reference';

const score = z.number().min(0).max(1);

/** A reply in which the assistant was itself. In the global library, `text` is only the snippet. */
export const exemplarSchema = z.object({
  exemplar_id: z.string(),
  entity_lct: z.string(),
  identity_name: z.string().min(1),
  session_id: z.string(),
  turn_id: z.string(),
  response_index: z.int().min(0),
  text: z.string(),
  self_reference_snippet: z.string(),
  self_reference_type: z.enum(SELF_REFERENCE_TYPES),
  coherence_metrics: z.object({ d9_score: score, d5_score: score, semantic_depth: score }),
  quality_assessment: z.enum(['poor', 'fair', 'good', 'excellent']),
  timestamp: z.iso.datetime(),
  /** The devices that signed all of the above, and their signatures in the same order. A candidate has none. */
  witnesses: z.array(z.string()),
  signatures: z.array(z.string()),
  is_pinned: z.boolean().optional(),
  is_liked: z.boolean().optional(),
  /** Came in an export, and is signed only once the user confirms it. */
  is_imported: z.boolean().optional(),
});
export type Exemplar = z.infer<typeof exemplarSchema>;

const trendSchema = z.enum(['improving', 'stable', 'declining']);
export type Trend = z.infer<typeof trendSchema>;

/** The figures are written for those who read the file. Sunwell derives them anew. */
export const librarySchema = z.object({
  version: z.literal(1),
  entity_lct: z.string(),
  exemplars: z.array(exemplarSchema),
  total_sessions_with_identity: z.int(),
  identity_emergence_rate: score,
  accumulation_metrics: z.object({ avg_d9: score, best_d9: score, stability_trend: trendSchema }),
  last_updated: z.iso.datetime().optional(),
});
export type Library = z.infer<typeof librarySchema>;

/** Who the exemplars are of. */
export const entitySchema = z.object({
  lct: z.string().max(100),
  name: z.string().min(1).max(40),
  /** The public key of each device that has signed. */
  witnesses: z.record(z.string(), z.string()),
  /** The proposals for the soul that the user has accepted or rejected, as hashes. */
  answered: z.array(z.string()),
});
export type Entity = z.infer<typeof entitySchema>;

const replyScoreSchema = z.object({
  turn: z.string(),
  at: z.iso.datetime(),
  d9: score,
  selfReference: z.enum(SELF_REFERENCE_TYPES).optional(),
  verdict: z.enum(['up', 'down']).optional(),
  wasAdmitted: z.boolean().optional(),
});
export type ReplyScore = z.infer<typeof replyScoreSchema>;

/** Numbers only, so they outlive the chat's log. */
export const chatScoresSchema = z.object({
  session: z.string(),
  /** A hash of the project's storage folder. */
  workspace: z.string(),
  at: z.iso.datetime(),
  replies: z.array(replyScoreSchema).min(1),
});
export type ChatScores = z.infer<typeof chatScoresSchema>;
