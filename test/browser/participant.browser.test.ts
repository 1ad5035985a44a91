import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { testHost } from '../support/ollama-server';
import { reload, runCommand, screenshot, startWorkbench, webviewFrame } from '../support/workbench';
import {
  answer,
  ask,
  button,
  newChat,
  notification,
  openEvidence,
  receipt,
  pictureOfFailure,
} from '../vscode/chat-view';

// One story, told in order.
let workbench, page;

beforeAll(async () => {
  workbench = await startWorkbench({
    settings: {
      'sunwell.host': testHost(),
      'sunwell.model': 'smollm2:1.7b',
      'sunwell.extractionModel': 'smollm2:1.7b',
      'editor.wordWrap': 'on',
    },
  });
  page = await workbench.open('first');
});

afterEach(({ task }) => pictureOfFailure(page, task));

afterAll(() => workbench?.stop());

test('a message gets a reply, and receipts for what it taught', async () => {
  const reply = await ask(page, "I'm Dana, my cat is Milo. Your answers are too long, keep them short");
  expect(await reply.innerText()).toMatch(/general · smollm2:1\.7b · local/);
  expect(await reply.innerText()).toMatch(/everywhere.*brief/i);
  await button(reply, 'Undo').waitFor();
  await receipt(page, /Remembered everywhere: [^·]*Milo/);
  await screenshot(page, 'participant-receipts');
});

test('the sidebar shows the facts and the wish with their quotes', async () => {
  await runCommand(page, 'Sunwell: Show Sidebar');
  const sidebar = await webviewFrame(page, 'text=Milo');
  const text = await sidebar.locator('body').innerText();
  for (const shown of [/I'm Dana/, /my cat is Milo/, /Brief/, /keep them short|too long/]) expect(text).toMatch(shown);
  await screenshot(page, 'participant-sidebar');
});

test('after a reload, a new chat in another folder knows the cat and asks for brevity', async () => {
  await reload(page);
  await page.close();
  page = await workbench.open('second');
  const reply = await ask(page, "what's my cat called?");
  expect(await reply.innerText()).toMatch(/Milo[^]*Used \d memor/);

  const evidence = await openEvidence(page);
  expect(evidence).toMatch(/You said: “[^”]*my cat is Milo/);
  expect(evidence).toMatch(/## User Interaction Style[^#─]*(brief|short|concise)/i);
  await screenshot(page, 'participant-evidence');
});

test('a receipt is plain text, and its buttons move, edit and undo', async () => {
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
  await notification(page, 'Now kept as: My desk is by the window');
  await page.keyboard.press('Escape');
  await button(reply, 'Undo').click();
  await notification(page, 'Undone: My desk is by the window');
  await page.keyboard.press('Escape');

  const memories = await (await ask(page, '/memories')).innerText();
  expect(memories).toContain('Milo');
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
