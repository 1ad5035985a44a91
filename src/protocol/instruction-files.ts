/** The files from which other assistants take their instructions, in whichever folder of a project they work. */
export const NESTED_INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'] as const;

/** Those at the top of a project. */
export const INSTRUCTION_FILES = [...NESTED_INSTRUCTION_FILES, '.github/copilot-instructions.md'] as const;
