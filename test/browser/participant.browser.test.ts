import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testHost } from '../support/ollama-server';
import { afterFailure, reload, screenshot, startWorkbench } from '../support/workbench';
import { answer, ask, button, lastReply, newChat, notification, openEvidence, receipt } from '../vscode/chat-view';
import { openSidebar, textOf } from '../webview/driving';

let workbench, page;

beforeAll(async () => {
  workbench = await startWorkbench({
    settings: {
      'sunwell.host': testHost(),
      'sunwell.model': 'smollm2:1.7b',
      // Another model, so that neither prompt pushes the other out of Ollama's cache.
      'sunwell.extractionModel': 'smollm2:360m',
      // The editor draws only the lines in sight, and the evidence holds the whole prompt.
      'editor.wordWrap': 'on',
      'editor.fontSize': 8,
    },
  });
  page = await workbench.open('first');
});

afterFailure(
  () => page,
  () => reload(page),
);

afterAll(() => workbench?.stop());

describe('once Dana has introduced herself', () => {
  beforeAll(async () => {
    await ask(page, "I'm Dana, my cat is Milo. Your answers are too long, keep them short");
    await receipt(page, /Remembered everywhere: [^·]*Milo/);
  });

  test('the reply names its model, and has receipts for what the message taught', async () => {
    await textOf(lastReply(page)).toMatch(/general · smollm2:1\.7b · local/);
    // If the tagger was still loading, the wish too is learned after the reply.
    await receipt(page, /everywhere.*brief/i);
    await button(page.locator('.interactive-response, .notification-list-item'), 'Undo').waitFor();
    await screenshot(page, 'participant-receipts');
  });

  test('the sidebar shows the facts and the wish with their quotes', async () => {
    const sidebar = (await openSidebar(page)).locator('body');
    for (const shown of [/I'm Dana/, /my cat is Milo/, /Brief/, /keep them short|too long/]) {
      await textOf(sidebar).toMatch(shown);
    }
    await screenshot(page, 'participant-sidebar');
  });

  test('a new chat in a new window on another folder knows the cat and asks for brevity', async () => {
    await page.close();
    page = await workbench.open('second');
    const reply = await ask(page, "what's my cat called?");
    await reply.getByText(/Used \d memor/).waitFor();
    expect(await reply.innerText()).toMatch(/Milo[^]*Used \d memor/);

    const evidence = await openEvidence(page);
    expect(evidence).toMatch(/You said: “[^”]*my cat is Milo/);
    expect(evidence).toMatch(/## User Interaction Style[^#─]*(brief|short|concise)/i);
    await screenshot(page, 'participant-evidence');
  });
});

test('a receipt is plain text, and its buttons move, edit and undo', async () => {
  await ask(page, '/remember My bicycle is green');
  const fact = 'My **desk** is [here](command:workbench.action.files.newUntitledFile) $(trash)';
  const reply = await ask(page, `/remember ${fact}`);
  expect((await reply.innerText()).replaceAll('\u200b', '')).toContain(fact.replace('My ', ''));
  expect(await reply.locator('.rendered-markdown a').count()).toBe(0);

  await button(reply, 'Move').click();
  const moved = await notification(page, /Now kept (in this project|everywhere)/);
  expect(await moved.locator('.notification-list-item-message a').count()).toBe(0);
  await page.keyboard.press('Escape');
  await button(reply, 'Edit').click();
  await answer(page, 'Word it your way', 'My desk is by the window');
  await notification(page, /Changed .* to: My desk is by the window/);
  await page.keyboard.press('Escape');
  await button(reply, 'Undo').click();
  await notification(page, 'Undone: My desk is by the window');
  await page.keyboard.press('Escape');

  const memories = await (await ask(page, '/memories')).innerText();
  expect(memories).toContain('bicycle');
  expect(memories).not.toContain('desk');
});

test("a command's choices are follow-ups", async () => {
  await ask(page, '/mode');
  await screenshot(page, 'participant-follow-ups');
  await page.locator('.interactive-input-followups').getByText('Lock brainstorm').click();
  await page.locator('.statusbar-item', { hasText: 'Sunwell: brainstorm' }).waitFor();
});

test('the model in the picker answers', async () => {
  await page.locator('.interactive-input-part').getByText('Sunwell Auto').click();
  const models = page.locator('.action-widget').first();
  // The list takes no click until the pointer has moved.
  await models.hover({ force: true });
  await models.getByText('Other Models').click();
  await models.getByText('smollm2:135m').click();
  await newChat(page);
  expect(await (await ask(page, 'What is two plus two?')).innerText()).toContain('smollm2:135m · local');
});
