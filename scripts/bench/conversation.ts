import type { Sunwell } from '../../src/app/api';
import { say } from '../eval/harness';
import { importInventedFacts } from './invented-facts';

/** Told in an earlier chat, so that the system message has every standing layer and a reminder rides in each message. */
const BACKGROUND = [
  '/remember My name is Ines',
  '/remember Never use default exports',
  '/remember Keep your answers short',
  '/goal Get the date picker ready for release next: add keyboard support',
];

/** Model-written. It has questions that recall and that do not, two facts to learn, and a review between general turns. */
export const CONVERSATION = [
  'What is a closure in JavaScript, and when would I actually want one?',
  'How do I undo my last commit without losing the changes in it?',
  'Does Priya still use Redis for invoices?',
  'My editor is Helix. How do I centre a div both ways with flexbox?',
  'What is the difference between a process and a thread?',
  'Is this function safe to merge, or do you see any problems with it?\n```js\nconst last = (xs) => xs[xs.length];\n```',
  'Anything else wrong with it?',
  'Different topic: how does a hash map deal with two keys that collide?',
  'What does the gateway use Kafka for?',
  'When is recursion a better choice than a plain loop?',
  'How can I read a large file line by line in Python without loading all of it?',
  'Give me some ideas for making a slow sign-up form feel faster.',
  'Unrelated, but what causes a deadlock and how do I avoid one?',
  'I live in Porto, by the way. How should I show dates to people in other time zones?',
  'Who maintains Terraform for invoices?',
  'What is the difference between merge and rebase?',
  'Why does 0.1 plus 0.2 not come out as 0.3 in most languages?',
  'What is the event loop, in terms that I could repeat to a new colleague?',
  'Is Bartek still learning Rust for invoices?',
  'How do I stop a regular expression from matching too much text?',
];

/** Fills an empty store with what the conversation rests on. */
export async function teachBackground(sunwell: Sunwell, folder: string, facts = 1000): Promise<void> {
  await importInventedFacts(sunwell, folder, facts);
  for (const text of BACKGROUND) await say(sunwell, sunwell.newSession(), text);
}
