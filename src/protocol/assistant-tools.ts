import { z } from 'zod';
import { BRIEF_TOOL, IDENTITY_TOOL, PROPOSAL_TOOL, RECALL_TOOL, SEARCH_TOOL } from '../base/assistants';
import { LIMITS } from '../base/limits';
import { scopeSchema } from '../base/vocabulary';

/** Many models and clients send `null` for an input that they mean to leave out. */
function orDefault<Value extends string | number>(schema: z.ZodType<Value>, fallback: Value): z.ZodType<Value> {
  return schema
    .nullable()
    .default(fallback as never)
    .transform((value) => value ?? fallback);
}

/** The tools for other assistants. MCP serves them all, and VS Code's agent mode those that only read. */
export const ASSISTANT_TOOLS = {
  [IDENTITY_TOOL]: {
    title: 'How the User Likes to Be Answered',
    description:
      'Gives the style in which this user likes to be answered. Call it once at the start of a task, and follow it.',
    isReadOnly: true,
    input: z.object({
      mode: z
        .string()
        .max(100)
        .nullish()
        .describe("general (the default), code-review, brainstorm, or the name of one of the user's own modes."),
    }),
  },
  [RECALL_TOOL]: {
    title: 'Recall Facts About the User',
    description:
      'Searches what the user has said about themselves and this project: tools, conventions, people and decisions. Call it before you assume or ask.',
    isReadOnly: true,
    input: z.object({
      query: z.string().trim().min(1).max(2000).describe('A question, or a few words.'),
      limit: orDefault(z.int().min(1).max(20), 7).describe('The most facts to give.'),
    }),
  },
  [SEARCH_TOOL]: {
    title: 'Search the User’s Earlier Chats',
    description:
      "Searches the user's own words in earlier chats about this project, and gives dated passages. Call it to learn why something was decided, or what was said about it before.",
    isReadOnly: true,
    input: z.object({
      query: z.string().trim().min(1).max(2000).describe('A question, or a few words.'),
      limit: orDefault(z.int().min(1).max(20), 5).describe('The most passages to give.'),
    }),
  },
  [BRIEF_TOOL]: {
    title: 'The User’s Rules and Project Conventions',
    description:
      "Gives this project's conventions and the user's rules, style and open goals. Call it once at the start of a task, and follow it.",
    isReadOnly: true,
    input: z.object({}),
  },
  [PROPOSAL_TOOL]: {
    title: 'Propose a Memory',
    description:
      'Proposes one lasting fact about the user or this project. It waits in their inbox, and is not used unless they accept it.',
    isReadOnly: false,
    input: z.object({
      text: z.string().min(1).max(LIMITS.factCharacters).describe('One sentence, such as "User deploys with Nomad".'),
      scope: orDefault(scopeSchema, 'workspace').describe(
        'workspace for this project, or global for the user anywhere.',
      ),
    }),
  },
} as const;

export type AssistantTool = keyof typeof ASSISTANT_TOOLS;
export type ToolInput<Name extends AssistantTool> = z.infer<(typeof ASSISTANT_TOOLS)[Name]['input']>;
