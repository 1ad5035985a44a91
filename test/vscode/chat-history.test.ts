import { expect, test } from 'vitest';
import { sessionOf } from '../../src/vscode/chat-history';

const asked = (prompt, command?) => ({ prompt, command });
const answered = (session?) => ({ result: session ? { metadata: { session } } : {} });

test.each([
  ['nothing', [], undefined],
  ['its last reply', [asked('Hi'), answered('a'), asked('', 'incognito'), answered('incognito-b')], 'incognito-b'],
  ['the reply before a lost one', [asked('Hi'), answered('a'), asked('More'), answered()], 'a'],
  [
    'an /incognito whose reply was lost',
    [asked('Hi'), answered('a'), asked('', 'incognito'), answered()],
    'incognito-new',
  ],
  ['an /incognito with no reply at all', [asked('on', 'incognito')], 'incognito-new'],
  ['an /incognito off whose reply was lost', [answered('incognito-b'), asked('off', 'incognito')], 'incognito-b'],
])('a chat goes on from %s', (_, history, session) => {
  expect(sessionOf({ history }, () => 'new')).toBe(session);
});
