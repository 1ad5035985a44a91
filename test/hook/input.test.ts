import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEvent } from '../../src/hook/event';
import { typedIn } from '../../src/hook/typed';
import { RULE, withAgents } from './support';

test.each([
  [{ hook_event_name: 'SessionStart', transcript_path: '/h/.claude/projects/p/1.jsonl' }, 'claude-code', 'start'],
  [
    { hook_event_name: 'SessionStart', transcript_path: '/h/2026/rollout-1.jsonl', source: 'resume' },
    'codex',
    'resume',
  ],
  [{ hook_event_name: 'UserPromptSubmit', transcript_path: null, turn_id: '1' }, 'codex', 'prompt'],
  [{ hook_event_name: 'SessionStart', transcript_path: 'C:\\h\\chats\\session-1.jsonl' }, 'gemini', 'start'],
  [{ hook_event_name: 'BeforeAgent' }, 'gemini', 'prompt'],
  [{ hookEventName: 'UserPromptSubmit', session_id: undefined, sessionId: 'one' }, 'copilot', 'prompt'],
  [{ hook_event_name: 'SessionStart', source: 'new' }, 'copilot', 'start'],
])('%j is from %s', (fields, agent, kind) => {
  const event = parseEvent(`\uFEFF${JSON.stringify({ session_id: 'one', ...fields })}\r\n`);
  expect(event).toMatchObject({ agent, kind, chat: 'one', cwd: process.cwd() });
});

test('a prompt of megabytes is cut', () => {
  for (const piece of ['<hook_context>', '</hook_context>', '<!-- sunwell:begin -->\n', 'a'])
    expect(typedIn(piece.repeat(200_000)).length).toBeLessThanOrEqual(8000);
});

test('any event is refused with a cause, or gets one whole block with nothing personal', async () => {
  const { window, chat, project } = await withAgents();
  await window.say(`${RULE}. we use Postgres. my cat is Milo`);
  const pieces = fc.constantFrom(
    'cat',
    'Milo',
    'Postgres',
    'about me',
    '<!-- sunwell:end -->',
    '<hook_context>',
    '../',
    '\0',
    '\ud800',
  );
  const text = fc.array(fc.oneof(pieces, fc.string({ unit: 'binary' }))).map((parts) => parts.join(' '));
  const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 6 }, fc.jsonValue({ maxDepth: 1 }));
  const events = fc.record({
    hook_event_name: mostly(
      fc.constantFrom('SessionStart', 'UserPromptSubmit', 'BeforeAgent', 'PreCompact', 'constructor'),
    ),
    session_id: mostly(text),
    cwd: mostly(fc.constantFrom(project, project, `${project}/.git/HEAD`, `${project}/gone`, '.')),
    source: mostly(fc.constantFrom('startup', 'resume', 'compact')),
    prompt: mostly(text),
  });
  let answered = 0;
  const property = fc.asyncProperty(events, async (event) => {
    const context = await chat()
      .send(event)
      .catch((error) => (expect(error.message).toMatch(/must be|ENOENT/), ''));
    if (!context) return;
    answered++;
    expect(context.match(/<!--.*-->/g)).toEqual(['<!-- sunwell:begin -->', '<!-- sunwell:end -->']);
    expect(context).not.toContain('Milo');
  });
  await fc.assert(property, { seed: 16, numRuns: 150 });
  expect(answered).toBeGreaterThan(20);
});
