import { type CommandDeclaration, COMMANDS } from '../../protocol/commands';

/** The commands that a draft could still become. None once its arguments begin. */
export function completionsFor(draft: string): CommandDeclaration[] {
  if (!draft.startsWith('/')) return [];
  const typed = draft.slice(1).toLowerCase();
  // After "/identity ", a list would make Enter choose "rate" for someone who meant "/identity".
  if (typed.endsWith(' ')) return [];
  const starting = COMMANDS.filter(({ name }) => name.startsWith(typed));
  const bySecondWord = COMMANDS.filter(({ name }) => !name.startsWith(typed) && name.includes(` ${typed}`));
  return [...starting, ...bySecondWord];
}
