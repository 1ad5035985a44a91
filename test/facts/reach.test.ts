import { expect, test } from 'vitest';
import { withDates } from '../../src/facts/dates';
import { matcherOf } from '../../src/facts/path-matching';
import { pathsNamedIn } from '../../src/facts/path-names';
import { withEnd, withoutEnd } from '../../src/facts/rule-end';
import { pathsOf } from '../../src/facts/rule-paths';
import { rulesOfFile } from '../../src/transfer/file-rules';

test.each([
  ["in pkg/old/ don't rename anything", ['pkg/old/**']],
  ['In pkg/old, leave the formatting alone', ['pkg/old/**']],
  ['No, under `ledger/core` and web/ we use tabs', ['ledger/core/**', 'web/**']],
  ['Inside the migrations folder never edit an old file', ['migrations/**']],
  ['In pkg\\old\\ use tabs', ['pkg/old/**']],
  ['In cmd/: log to stderr', ['cmd/**']],
  ['Style: for anything under ./etl, use snake_case', ['etl/**']],
  ['For *.{yml,yaml} files indent by two', ['*.{yml,yaml}']],
  ['When editing db/schema.sql, bump the version', ['db/schema.sql']],
  ['In app/(shop)/ fetch on the server', ['app/(shop)/**']],
  ['In api/ use the helper in lib/x.ts', ['api/**']],
  ['In docs/ wrap at 80. In tools/ wrap at 120.', ['docs/**', 'tools/**']],
  ['Until Friday, in infra/ change nothing', ['infra/**']],
  ["Don't use console.log in apps/server, use the logger", ['apps/server/**']],
  ["User's team never throws in packages/core/", ['packages/core/**']],
  ['Use tabs in firmware/', ['firmware/**']],
  ['Run buf lint when you change proto/', ['proto/**']],
  ['Everything under gen/ must have a header', ['gen/**']],
  ['For files matching `a/**`, `*.go`: In b/ use tabs, and spaces elsewhere', ['a/**', '*.go']],
])('%j holds for %j', (text, paths) => expect(pathsOf(text)).toEqual(paths));

test.each([
  'use the helper in lib/x.ts',
  'Use apiFetch in lib/net.ts',
  "Don't call fetch, use the client in pkg/net/",
  'Use components in packages/ui',
  "Don't use the helpers in pkg/old/",
  'Never import from pkg/old/',
  'Put tests in tests/unit/',
  'Tests go in tests/',
  'Never put keys in config/',
  'Only use any in tests/',
  'Use tabs in pkg/old/ and spaces everywhere else',
  'No mocks in e2e/, and always sign commits',
  'Use pnpm. In docs/ wrap at 80.',
  'In CI/CD never skip the tests',
  'In async/await code catch every rejection',
  'In Node.js use the built-in test runner',
  'In package.json pin exact versions',
  'For `release/*` branches ask first',
  'For /api/users return 404',
  'For https://example.com/docs use the mirror',
  'In the same folder keep one component',
])('%j holds anywhere', (text) => expect(pathsOf(text)).toBeUndefined());

test.each([
  ['## services/ledger\n- Round half even.\n## Style\n- Use tabs.', '', [['services/ledger/**'], undefined]],
  ['## ledger/core\n### Never\n- round', '', [['ledger/core/**']]],
  ['## Frontend (apps/web)\n- Use hooks.\n## Rules for `etl/`\n- Use UTC.', '', [['apps/web/**'], ['etl/**']]],
  ['## handlers/\n- Log once.\n## pkg/api/db\n- Use UTC.', 'pkg/api', [['pkg/api/handlers/**'], ['pkg/api/db/**']]],
  ['# pkg/api\n- Log once.', 'pkg/api', [['pkg/api/**']]],
  [
    '# acme/shop\n- Log once.\n## CI/CD\n- Use UTC.\n## async/await\n- Catch all.',
    '',
    [undefined, undefined, undefined],
  ],
  ['## Importing from pkg/core\n- Log once.\n## Outside pkg/old/\n- Use UTC.', '', [undefined, undefined]],
  ['## `lib/net.ts`\n- Use it for every request.', '', [undefined]],
])('the headings of %j, in %j, give %j', (text, folder, paths) =>
  expect(rulesOfFile('AGENTS.md', text, folder).rules.map((rule) => pathsOf(rule.text))).toEqual(paths),
);

test.each([
  ['pkg/old/**', 'Why does pkg/old/a/b.go:12 panic?', true],
  ['pkg/old/**', 'Tidy (pkg/old).', true],
  ['pkg/old/**', 'see C:\\work\\app\\pkg\\old\\b.go', true],
  ['pkg/old/**', 'Rewrite old/b.go', true],
  ['pkg/old/**', 'Lint the pkg folder', true],
  ['services/ledger/**', 'Add a retry to the ledger service', true],
  ['pkg/old/**', 'Fix pkg/older/b.go and pkg/new/b.go', false],
  ['pkg/old/**', 'Is the old way faster?', false],
  ['pkg/old/**', 'Read https://example.com/pkg/old/b.go', false],
  ['*.py', 'Fix tools/sync.py', true],
  ['**/*.{js,jsx}', 'Fix `cart.jsx`', true],
  ['*.js', 'What is new in Node.js?', false],
  ['api/*.ts', 'Fix api/v1/a.ts', false],
  ['api/**/*.ts', 'Go through api/v1', true],
  ['api/**/*.ts', 'Fix api/v1/README.md', false],
  ['app/**/(shop)/*.tsx', 'Fix app/en/(shop)/page.tsx', true],
  ['app/[id]/**', 'Fix app/[id]/page.tsx', true],
  ['!gen/**', 'Fix gen/a.ts or web/a.ts', false],
])('%s and %j: %s', (pattern, message, isTouched) =>
  expect(pathsNamedIn(message).some(matcherOf(pattern))).toBe(isTouched),
);

// As regular expressions, these would not end.
test.each([
  ['x/' + '*a'.repeat(30) + 'b', true],
  ['x/' + '{a,a}'.repeat(40) + 'b', true],
  ['x/' + '**/a/'.repeat(20) + 'b', true],
  ['x/*(a+)+b', false],
  ['x/[a]+[a]+[a]+[a]+[a]+[a]+[a]+[a]+b', false],
  ['x/?+(a|a|aa)b', false],
])('the hostile pattern %s is plain text, or stands for its folder', (pattern, standsForFolder) => {
  expect(matcherOf(pattern)(`x/${'a'.repeat(200)}.c`)).toBe(standsForFolder);
  expect(matcherOf(pattern)('y/a.c')).toBe(false);
});

const WEDNESDAY = new Date(2026, 2, 11, 15);
const said = (text) => withEnd(withDates(text, WEDNESDAY), WEDNESDAY);

test.each([
  ["Don't merge to main until Friday", '2026-03-13'],
  ['Never merge, rebase or tag till next Monday', '2026-03-16'],
  ['Until tomorrow, use the mirror', '2026-03-12'],
  ['Use the mirror through Friday', '2026-03-13'],
  ['No deploys until Wednesday', '2026-03-18'],
  ['No deploys until next week', '2026-03-16'],
  ['No deploys until next month', '2026-04-01'],
  ['No deploys until 11 March', '2026-03-11'],
  ['No deploys until Jan 5th', '2027-01-05'],
  ['No deploys until June', '2026-06-01'],
  ['No deploys until 2026-04-02', '2026-04-02'],
  ['No deploys until the end of March', '2026-03-31'],
  ['No deploys until the end of next month', '2026-04-30'],
  ['No deploys until end of year', '2026-12-31'],
  ['No deploys for the rest of the week', '2026-03-15'],
  ['No deploys for the next two weeks', '2026-03-25'],
])('%j ends on %s, and its stored words say so without the day of speaking', (text, until) => {
  expect(said(text).until).toBe(until);
  expect(withEnd(said(text).text)).toEqual(said(text));
  expect(withEnd(said(text).text, new Date(2026, 8, 1))).toEqual(said(text));
  expect(withoutEnd(said(text).text)).not.toMatch(/\d{4}|until|^[a-z,]/);
});

test.each([
  "Don't merge until CI is green",
  'No deploys from Friday until Monday',
  'Every week, hold merges until Thursday',
  'Wait until Tuesday to release',
  'Use pnpm; npm is tolerated until Friday',
  'Use the mirror until Friday, then the registry',
  'The API was frozen until March 2024',
  'Keep the banner "closed until Monday"',
  'Retry until marker is set',
  'Deploy Monday through Thursday',
])('%j has no last day', (text) => expect(said(text).until).toBeUndefined());

test('in a file, only a date with its year is a last day', () => {
  expect(withEnd('No deploys until Friday')).toEqual({ text: 'No deploys until Friday' });
  expect(withEnd('No deploys until 2 April 2026')).toEqual({
    text: 'No deploys until 2 April 2026',
    until: '2026-04-02',
  });
});

test('a weekday that was edited gets its own date', () => {
  expect(withEnd('No deploys until Monday (13 March 2026)', WEDNESDAY).text).toBe(
    'No deploys until Monday (16 March 2026)',
  );
});
