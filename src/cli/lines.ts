import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { decodePieces } from '../base/decoding';
import { problemOf, refusal } from '../base/problem';
import { printJson, reportFailure } from './output';

const inputSchema = z.object({ text: z.string() });

/**
 * Hands over each of the `given` texts, or with none, each line of standard input. A line that fails is reported, in
 * its place in the output too, with the fields `onFailure`, and the next is read.
 * `stopSignal` gives a signal that the next Ctrl+C aborts.
 */
export async function forEachMessage(
  given: string,
  { json, onFailure }: { json?: boolean; onFailure: object },
  handle: (text: string, stopSignal: () => AbortSignal) => Promise<void>,
): Promise<void> {
  if (given) return handle(given, () => new AbortController().signal);
  const isInteractive = process.stdin.isTTY && !json;
  const lines = createInterface({
    input: process.stdin.isTTY ? process.stdin : Readable.from(decodePieces(process.stdin)),
    output: isInteractive ? process.stdout : undefined,
    crlfDelay: Infinity,
  });
  let isOpen = true;
  lines.on('close', () => (isOpen = false));
  let stop: AbortController | undefined;
  const stopSignal = (): AbortSignal => (stop = new AbortController()).signal;
  // At a terminal, Ctrl+C comes here as a key. It ends the input, or what a line has started, or failing that the process.
  lines.on('SIGINT', () => {
    if (!stop) lines.close();
    else if (stop.signal.aborted) process.kill(process.pid, 'SIGINT');
    else stop.abort();
  });
  const prompt = (): void => void (isInteractive && isOpen && lines.prompt());
  let number = 0;
  prompt();
  for await (const line of lines) {
    number++;
    stopSignal();
    const text = line.trim();
    if (text) await attempt({ json, onFailure }, () => handle(json ? textOf(text, number) : text, stopSignal));
    stop = undefined;
    prompt();
  }
}

/** Turns what the work throws into one line and a failing exit code; with `json`, also into an object with `error`. */
export async function attempt(
  { json, onFailure }: { json?: boolean; onFailure?: object },
  work: () => Promise<void>,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    const problem = problemOf(error);
    reportFailure(problem);
    if (json) printJson({ ...onFailure, error: problem.message });
  }
}

function textOf(line: string, number: number): string {
  try {
    return inputSchema.parse(JSON.parse(line)).text;
  } catch {
    throw refusal(`Line ${number} is not of the form {"text": "…"}.`);
  }
}
