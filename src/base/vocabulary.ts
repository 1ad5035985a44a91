import { z } from 'zod';

/** Where something learned holds: for the user anywhere, or in this project only. */
export const scopeSchema = z.enum(['global', 'workspace']);
export type Scope = z.infer<typeof scopeSchema>;
export const SCOPES = scopeSchema.options;

/** The fields of a `Moment`. */
export const momentFields = { at: z.iso.datetime(), orderedAt: z.iso.datetime().optional() };

export const BUILT_IN_MODES = ['general', 'code-review', 'brainstorm'] as const;
export type BuiltInMode = (typeof BUILT_IN_MODES)[number];
/** A built-in mode, or the name of one of the user's own. */
export type Mode = string;

export const MOODS = ['neutral', 'curious', 'excited', 'grateful', 'frustrated', 'anxious', 'overwhelmed'] as const;
export type Mood = (typeof MOODS)[number];

/** Of a goal, highest first. */
export const prioritySchema = z.enum(['high', 'normal', 'low']);
export type Priority = z.infer<typeof prioritySchema>;

/** The traits with a closed set of values. `language` takes a two-letter code, and `other` free text. */
export const TRAIT_VALUES = {
  length: ['brief', 'detailed'],
  tone: ['casual', 'formal'],
  directness: ['blunt', 'gentle'],
  format: ['code-first', 'steps', 'bullets', 'prose'],
  depth: ['beginner', 'expert'],
  examples: ['wanted', 'unwanted'],
  emoji: ['wanted', 'unwanted'],
  initiative: ['ask-first', 'just-do'],
} as const;
export type ClosedTrait = keyof typeof TRAIT_VALUES;
export type Style = { [T in ClosedTrait]: `${T}:${(typeof TRAIT_VALUES)[T][number]}` }[ClosedTrait];

export const traitSchema = z.enum([...(Object.keys(TRAIT_VALUES) as ClosedTrait[]), 'language', 'other']);
export type Trait = z.infer<typeof traitSchema>;

/** What a fact is about. A `rule` says how to work, and a `decision` records a choice and its reason. */
export const topicSchema = z.enum([
  'name',
  'role',
  'employer',
  'place',
  'editor',
  'os',
  'shell',
  'stack',
  'likes',
  'pet',
  'person',
  'rule',
  'decision',
  'other',
]);
export type Topic = z.infer<typeof topicSchema>;
