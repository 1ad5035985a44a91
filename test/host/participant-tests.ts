import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { EditorHost } from '../../src/vscode/editor-host';
import { ParticipantChats } from '../../src/vscode/participant-chats';
import { ReceiptFeed } from '../../src/vscode/receipt-feed';
import { extension } from './support';

/** The participant over a real core, with another vendor's model, which no editor under test has. */
export const participantTests = {
  'a hosted model gets nothing learned until the user consents': withChat(async ({ host, newChat, acme }) => {
    await newChat().send({ command: 'remember', prompt: 'My cat is called Milo' });

    const refused = await newChat().send({ prompt: 'What is my cat called?' });
    assert.doesNotMatch(acme.prompts.at(-1), /Milo/);
    assert.match(refused.text, /hosted by Acme/);
    assert.match(refused.buttons[0], /Acme/);

    const consent = { kind: 'consent', label: '', destination: 'Acme' };
    await (await host.core()).fix(consent, () => {}, new AbortController().signal);
    const allowed = await newChat().send({ prompt: 'What is my cat called?' });
    assert.match(acme.prompts.at(-1), /Milo/);
    assert.deepEqual(allowed.buttons, []);
  }),

  'a chat keeps its session, and a new chat gets another': withChat(async ({ newChat, acme }) => {
    const chat = newChat();
    const first = await chat.send({ prompt: 'What is a monad?' });
    const second = await chat.send({ prompt: 'And a functor?' });
    assert.equal(second.metadata.session, first.metadata.session);
    assert.match(acme.prompts.at(-1), /monad/);

    const other = await newChat().send({ prompt: 'What is a closure?' });
    assert.notEqual(other.metadata.session, first.metadata.session);
    assert.doesNotMatch(acme.prompts.at(-1), /monad/);
  }),

  'a question that failed is logged once when it is asked again': withChat(async ({ host, newChat, acme }) => {
    const chat = newChat();
    acme.reply = () => {
      throw new Error('The quota is used up.');
    };
    const failed = await chat.send({ prompt: 'What is a monad?' });
    assert.match(failed.text, /The quota is used up/);
    assert.deepEqual(failed.buttons, ['Allow Acme', 'Try Again']);

    acme.reply = () => ['A burrito.'];
    const { metadata } = await chat.send({ prompt: 'What is a monad?' });
    const transcript = await (await host.core()).transcript(metadata.session);
    assert.deepEqual(
      transcript.map(({ text, reply }) => [text, reply]),
      [['What is a monad?', 'A burrito.']],
    );
  }),

  'cancelling reaches the model': withChat(async ({ newChat, acme }) => {
    const user = new vscode.CancellationTokenSource();
    let wasTold;
    acme.reply = function* (token) {
      yield 'Once upon';
      user.cancel();
      wasTold = token.isCancellationRequested;
      yield ' a time';
    };
    const { text } = await newChat().send({ prompt: 'Tell a story.' }, user.token);
    assert.equal(wasTold, true);
    assert.match(text, /Once upon$/);
  }),

  'a switch of mode is announced, with a follow-up that locks it': withChat(async ({ newChat }) => {
    const { text, metadata } = await newChat().send({ command: 'review', prompt: 'let x = 1' });
    assert.match(text, /Switched to code-review mode/);
    assert.deepEqual(metadata.choices, [{ label: 'Lock code-review mode', command: '/mode code-review' }]);
  }),

  '/incognito carries the chat into another session': withChat(async ({ host, newChat }) => {
    const chat = newChat();
    await chat.send({ command: 'incognito', prompt: '' });
    await chat.send({ prompt: 'What is a monad?' });
    assert.deepEqual(await (await host.core()).sessions(), []);
  }),
};

function withChat(test) {
  return async () => {
    const storage = await mkdtemp(join(tmpdir(), 'sunwell-'));
    const context = {
      extension: extension(),
      extensionPath: extension().extensionPath,
      globalStorageUri: vscode.Uri.file(join(storage, 'global')),
      storageUri: vscode.Uri.file(join(storage, 'workspace')),
      secrets: { get: async () => undefined, store: async () => {}, onDidChange: new vscode.EventEmitter().event },
      subscriptions: [],
    };
    // Or this store would go on with the last test's.
    const usual = process.env.SUNWELL_DATA ?? '';
    process.env.SUNWELL_DATA = join(storage, 'data');
    const host = new EditorHost(context);
    const chats = new ParticipantChats(host, new ReceiptFeed(host, () => false));
    const acme = otherVendorsModel();
    try {
      await test({ host, acme, newChat: () => chatWith(chats, acme) });
    } finally {
      await host.stop();
      process.env.SUNWELL_DATA = usual;
      vscode.Disposable.from(...context.subscriptions).dispose();
      await rm(storage, { recursive: true, force: true, maxRetries: 5 });
    }
  };
}

function otherVendorsModel() {
  return {
    vendor: 'acme',
    name: 'Acme Large',
    maxInputTokens: 8192,
    prompts: [],
    reply: () => ['Certainly.'],
    async sendRequest(messages, _options, token) {
      this.prompts.push(messages.flatMap(({ content }) => content.map(({ value }) => value)).join('\n'));
      return { text: this.reply(token) };
    },
  };
}

function chatWith(chats, model) {
  const history = [];
  return {
    async send(request, token = new vscode.CancellationTokenSource().token) {
      const written = { text: '', buttons: [] };
      const stream = {
        markdown: (part) => (written.text += (part.value ?? part).replaceAll('\\', '')),
        button: ({ title }) => written.buttons.push(title),
        anchor() {},
      };
      const result = await chats.answer({ model, references: [], ...request }, { history }, stream, token);
      history.push(request, { result });
      return { ...written, metadata: result.metadata };
    },
  };
}
