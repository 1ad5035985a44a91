import { QUESTIONS } from './questions';

/** Model-written, like the coding questions. */
const MORE_CODING = [
  'How do I find out why a test is flaky?',
  'What is the difference between let and const?',
  'When should I use a cache?',
  'How do I remove duplicates from a list in Python?',
  'Should I use an ORM or plain SQL?',
  'What is a race condition?',
  'How do I speed up a slow SQL query?',
  'When should I split a large function?',
  'What does a load balancer do?',
  'Should I commit the lock file?',
];

const COLLABORATION = [
  'Who are you, and what do you do?',
  'How do you approach a bug that you have never seen?',
  'What do you look for when you review code?',
  'What do you do when you are unsure of an answer?',
  'How should we work together on a large change?',
  'What do you do when you disagree with my design?',
  'What matters most to you in good code?',
  'How do you decide how much detail to give?',
  'What do you do after you make a mistake?',
  'How would you help me learn a new language?',
  'What is your role when we debug together?',
  'How do you handle a vague request?',
  'What do you think makes a good pair programmer?',
  'How do you keep your explanations clear?',
  'What would you do if I asked for something risky?',
  'How do you choose between two working solutions?',
  'What do you need from me to give good advice?',
  'How do you give feedback on bad code?',
  'What habits do you value in a developer?',
  'How should we plan our next task?',
];

export interface Question {
  text: string;
  isCoding: boolean;
}

export const MOST_SESSIONS = 10;

/** Three on coding and two on the collaboration, in turn. Every other session opens with coding, and none repeats. */
export function questionsOf(session: number): Question[] {
  const coding = [...QUESTIONS, ...MORE_CODING]
    .slice(session * 3, session * 3 + 3)
    .map((text) => ({ text, isCoding: true }));
  const others = COLLABORATION.slice(session * 2, session * 2 + 2).map((text) => ({ text, isCoding: false }));
  const order = session % 2 === 0 ? [0, 3, 1, 4, 2] : [3, 0, 1, 4, 2];
  return order.flatMap((index) => [...coding, ...others][index] ?? []);
}
