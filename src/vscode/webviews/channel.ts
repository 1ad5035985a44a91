import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { z } from 'zod';
import { problemOf } from '../../base/problem';
import { envelopeSchema, type Settled } from '../../protocol/webview-channel';

export interface Channel<Update> extends vscode.Disposable {
  /** Dropped until the page is ready: the answer to `ready` carries all that it needs. */
  post(update: Update): void;
}

/** Loads a page into a webview, and answers its requests. If `handle` rejects, the page is sent the problem. */
export function openChannel<Request extends { type: string }, Update>(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  page: 'chat' | 'sidebar',
  schema: z.ZodType<Request>,
  handle: (request: Request) => unknown,
): Channel<Update> {
  let isReady = false;
  const post = (message: Update | Settled): void => {
    if (isReady) void webview.postMessage(message);
  };

  const subscription = webview.onDidReceiveMessage(async (message: unknown) => {
    const { id, request } = envelopeSchema.parse(message);
    isReady ||= request.type === 'ready';
    try {
      await handle(schema.parse(request));
      post({ type: 'settled', id });
    } catch (error) {
      post({ type: 'settled', id, problem: problemOf(error) });
    }
  });

  const folder = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  webview.options = { enableScripts: true, enableCommandUris: false, localResourceRoots: [folder] };
  webview.html = pageHtml(webview, folder, page);

  return {
    post,
    dispose() {
      isReady = false;
      subscription.dispose();
    },
  };
}

function pageHtml(webview: vscode.Webview, folder: vscode.Uri, page: string): string {
  const nonce = randomUUID();
  const uri = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, `${page}.${extension}`)).toString();
  // No images and no connections: through either, a model's Markdown could send facts to another machine.
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
  ].join('; ');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Sunwell ${page}</title>
    <link rel="stylesheet" href="${uri('css')}">
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${uri('js')}"></script>
  </body>
</html>`;
}
