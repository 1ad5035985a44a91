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
    try {
      if (line.trim()) await handle(json ? textOf(line.trim(), number) : line.trim(), stopSignal);
    } catch (error) {
      const problem = problemOf(error);
      reportFailure(problem);
      if (json) printJson({ ...onFailure, error: problem.message });
    }
    stop = undefined;
    prompt();
  }
}

function textOf(line: string, number: number): string {
  try {
    return inputSchema.parse(JSON.parse(line)).text;
  } catch {
    throw refusal(`Line ${number} is not of the form {"text": "…"}.`);
  }
}
