import { expect, test } from 'vitest';
import { reconcile } from '../../src/facts/reconciliation';
import { thirdPerson } from '../../src/facts/third-person';

test.each([
  ['I use fish', 'User uses fish'],
  ["I'm Dana", 'User is Dana'],
  ['im a nurse', 'User is a nurse'],
  ['I’ve got two cats', 'User has got two cats'],
  ["I'd rather use tabs", 'User would rather use tabs'],
  ['my cat is Milo', "User's cat is Milo"],
  ['call me Dana', 'call User Dana'],
  ['btw, I teach maths', 'User teaches maths'],
  ['I mostly study Rust', 'User mostly studies Rust'],
  ['I rely on Vim', 'User relies on Vim'],
  ['I fly drones', 'User flies drones'],
  ["I don't use Windows", "User doesn't use Windows"],
  ['I do not use Windows', 'User does not use Windows'],
  ['I no longer have a car', 'User no longer has a car'],
  ["I can't use Docker", "User can't use Docker"],
  ['I moved to Oslo', 'User moved to Oslo'],
  ['I learnt C first', 'User learnt C first'],
  ['I read Norwegian', 'User reads Norwegian'],
  ['I sing in a choir', 'User sings in a choir'],
  ['I breed corgis', 'User breeds corgis'],
  ['I focus on backends', 'User focuses on backends'],
  ['I LOVE Rust', 'User LOVES Rust'],
  ['I live in Oslo and work at Norvik', 'User lives in Oslo and works at Norvik'],
  ['I like to hike and write code', 'User likes to hike and write code'],
  ['I like tea and work', 'User likes tea and work'],
  ['I, personally, prefer tabs', 'User, personally, prefers tabs'],
  ['my wife and I live in Oslo', "User's wife and User live in Oslo"],
  ['Sam knows more than I', 'Sam knows more than User'],
  ['we deploy on Fridays', "User's team deploys on Fridays"],
  ["we're on Postgres 16", "User's team is on Postgres 16"],
  ['we have two kids', 'User has two kids'],
  ['our daughter is Ida', "User's daughter is Ida"],
  ['our API is in Go', "The team's API is in Go"],
  ['I live in the US', 'User lives in the US'],
  ['we run in us-east-1', "User's team runs in us-east-1"],
  ['I do async I/O', 'User does async I/O'],
  ['I maintain my-app and oh-my-zsh', 'User maintains my-app and oh-my-zsh'],
  ['my site is dana.me', "User's site is dana.me"],
  ['I work at a coal mine', 'User works at a coal mine'],
  ['I have type I diabetes', 'User has type I diabetes'],
  ['never use i as a name', 'Never use i as a name'],
  ['pnpm is the package manager', 'pnpm is the package manager'],
  ['User uses fish', 'User uses fish'],
  ['I keep my dotfiles in git', 'User keeps their dotfiles in git'],
  ['my editor is Helix and my shell is fish', "User's editor is Helix and their shell is fish"],
  ['my sister has my old laptop', "User's sister has User's old laptop"],
  ['I think Sam has my key', "User thinks Sam has User's key"],
  ['I lend my sister my car', "User lends User's sister User's car"],
  ['we run my scripts', "User's team runs User's scripts"],
])('%j becomes %j', (clause, fact) => expect(thirdPerson(clause)).toBe(fact));

test('a fact that is stored with "User\'s" is the same fact as one with "their"', async () => {
  const stored = { text: "User keeps User's dotfiles in git", isEdited: true, mentions: [{ quote: '' }] };
  const quote = 'I keep my dotfiles in git';
  expect((await reconcile({ text: thirdPerson(quote), quote }, [stored], undefined)).repeats).toBe(stored);
});
