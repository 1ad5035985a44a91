import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

// Generous, because it only ends a hang.
const WAIT_MS = 120_000;

export function extension() {
  return vscode.extensions.getExtension('sunwell.sunwell')!;
}

/** The first truthy value that `read` gives. */
export async function eventually(what: string, read) {
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(100)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export async function joined(pieces: AsyncIterable<string>) {
  let text = '';
  for await (const piece of pieces) text += piece;
  return text;
}
