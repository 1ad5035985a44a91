import { replay } from '../archive/session';
import { firstLook } from '../learning/first-look';
import { defineModes } from '../style/modes';
import { clean } from './accepting';
import type { Conversation } from './conversation';

/** V8 compiles a pattern at its second use. */
const MESSAGES = ['Thanks, I use tabs. Why does this loop never end?', 'Keep it short: is `a.b()` safe to merge?'];

let rehearsal: Promise<void> | undefined;

/** Reads made-up messages once, and keeps nothing, so that the first real one does not wait for code to be compiled. */
export function rehearse(conversation: Conversation): Promise<void> {
  const options = { modes: defineModes([]), triggers: conversation.triggers };
  return (rehearsal ??= (async () => {
    for (const text of MESSAGES) await firstLook(conversation, (await clean(text)).prose, replay('', []), options);
  })());
}
