import type { Mode, Mood } from '../../base/vocabulary';
import { contradicts } from '../../style/mentioned-styles';
import type { Preference } from '../../style/observation';

export interface CognitiveState {
  mood: Mood;
  /** What the user wants from this turn, where that can be told. */
  goal?: string;
}

/** Each sentence by itself, since the mood ranks below the user's traits and gives way sentence by sentence. */
const TONE: Record<Exclude<Mood, 'neutral'>, string[]> = {
  curious: ['Say why it works, not just how.'],
  excited: ['Share the interest, and point to the next step.'],
  grateful: ['Acknowledge it in a few words and move on.'],
  frustrated: ['Give the fix first.', 'Keep it brief.', 'No apology, no chatter.'],
  anxious: ['Stay calm.', 'Say what is safe, and how to check or undo it.'],
  overwhelmed: ['Give only the one next step.', 'Keep it brief.'],
};

const GOALS: [string, RegExp][] = [
  [
    'a fix',
    /\b(?:fix|broke\w*|bug|crash\w*|error|fail\w*|(?:not|n['’]t|won['’]?t) (?:work|build|compil|run|start)\w*)/i,
  ],
  ['a decision', /\b(?:should (?:I|we)|which (?:one|is)|better to|or should)\b/i],
  ['code', /\b(?:write|implement|add|refactor|convert|generate)\b/i],
  ['an explanation', /\b(?:why|explain|how (?:does|do|come)|what (?:is|are|does))\b/i],
];
const GOAL_OF_MODE = new Map([
  ['code-review', 'a verdict'],
  ['brainstorm', 'ideas'],
]);

export function cognitiveStateOf(prose: string, mood: Mood, mode: Mode): CognitiveState {
  return { mood, goal: GOAL_OF_MODE.get(mode) ?? GOALS.find(([, cue]) => cue.test(prose))?.[0] };
}

/** The one-line note to self. With a neutral mood it is empty: the question already says what is wanted. */
export function formatCognitiveWithTone({ mood, goal }: CognitiveState, style: readonly Preference[]): string {
  if (mood === 'neutral') return '';
  const directives = TONE[mood].filter((sentence) => !contradicts(sentence, style));
  return [`The user seems ${mood}${goal ? ` and wants ${goal}` : ''}.`, ...directives].join(' ');
}
