// VS Code reads markup in most places that take a string. These keep a user's or a model's text as it was written.
import { oneLine } from '../base/text';

/**
 * For Markdown with theme icons. Not `appendText`, which leaves entities, tables and bare links live, and whose
 * non-breaking spaces make a line wrap in the middle of a word.
 */
export function forMarkdown(text: string): string {
  return forLabel(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** For buttons, quick picks and the status bar, where `$(name)` is an icon. */
export function forLabel(text: string): string {
  return oneLine(text).replaceAll('$(', '$\u200b(');
}

/** For notifications, progress and input prompts, where `[label](command:…)` is a link that runs the command. */
export function forNotification(text: string): string {
  return oneLine(text).replaceAll('](', ']\u200b(');
}
