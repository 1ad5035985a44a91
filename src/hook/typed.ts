import { withoutBlocks } from '../transfer/marked-block';

/** More than a question ever needs. What follows is a paste. */
const MOST_CHARACTERS = 8000;
/** Claude Code sends these as prompts, though nobody typed them. */
const NOTICE = /^<(?:task-notification|local-command-|bash-|teammate-message)/;
const WRAPPERS = ['hook_context', 'system-reminder', 'ide_opened_file', 'ide_selection'];
/** Gemini adds the files that a prompt names with `@`. */
const FILE_BODIES = '--- Content from referenced files ---';
/** Codex in an editor puts the open files first. */
const REQUEST = '## My request for Codex:';

/** The user's own words in what an agent calls a prompt. */
export function typedIn(prompt: string): string {
  const [beforeFiles = ''] = prompt.split(FILE_BODIES, 1);
  const request = beforeFiles.split(REQUEST).at(-1) ?? '';
  const text = WRAPPERS.reduce(withoutElement, request).trim();
  return NOTICE.test(text)
    ? ''
    : withoutBlocks(text.slice(0, 4 * MOST_CHARACTERS), '')
        .trim()
        .slice(0, MOST_CHARACTERS);
}

/** Not by a pattern, whose time would grow with the square of a prompt full of opening tags. */
function withoutElement(text: string, tag: string): string {
  return text
    .split(`</${tag}>`)
    .map((part, index, all) => (index < all.length - 1 ? part.split(`<${tag}>`, 1)[0] : part))
    .join(' ');
}
