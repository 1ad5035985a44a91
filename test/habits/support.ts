import { DAY } from '../../src/base/time';
import { connected } from '../histories/support';
import { scriptedTagger } from '../support/core';

export const WORDINGS = [
  'Always run the migration linter before merging',
  'you must always run the migration linter before merging anything',
  'before merging always run our migration linter',
  'always run that migration linter first before merging',
  'always run the migration linter before merging a branch',
];
const TASKS = ['Add a cart page', 'Why is the build slow', 'Rename the invoice table', 'Draft the release notes'];

/** Takes each sentence with "always" or "never" for an instruction, and saves nothing. */
function instructionTagger() {
  const scripted = scriptedTagger();
  const read = [];
  async function tag(text, { withWords = false } = {}) {
    if (withWords) read.push(text);
    const words = [...text.matchAll(/[^.]+/g)].flatMap(({ index, 0: sentence }) =>
      [...sentence.matchAll(/\w+/g)].map((word) => ({
        start: index + word.index,
        end: index + word.index + word[0].length,
        instructs: /always|never/i.test(sentence) ? 0.95 : 0.0005,
      })),
    );
    return { ...(await scripted.tag(text)), words };
  }
  return { tagger: { ...scripted, tag }, read };
}

/** A user of Codex, whose chats are a day apart. */
export async function withHabits() {
  const { tagger, read } = instructionTagger();
  const world = await connected('codex', { tagger });
  let chats = 0;
  function tell(...messages) {
    world.clock.advance(DAY);
    const chat = world.chat();
    for (const message of messages) chat.user(message);
  }
  /** Each in a chat of its own, after a task. */
  const tellEach = (wordings) => wordings.forEach((text) => tell(`${TASKS[chats++ % TASKS.length]}. ${text}.`));
  async function look(window = world.window) {
    await window.sync();
    await window.readHabits();
    return window.habits();
  }
  const answer = (answer, { id }, text) => world.window.act({ type: 'habit', answer, habit: id, text });
  return { ...world, read, tell, tellEach, look, answer };
}
