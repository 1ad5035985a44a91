import { createInterface } from 'node:readline';
import { z } from 'zod';
import { type Problem, problemOf, refusal } from '../base/problem';

const inputSchema = z.object({ text: z.string() });

export interface LineOptions {
  json?: boolean;
  /** The fields that an output line has even when its input failed. */
  onFailure: object;
}

/**
 * Hands over each of the `given` texts, or with none, each line of standard input. A line that fails is reported, in
 * its place in the output too, and the next is read.
 */
export async function forEachMessage(
  given: string,
  { json, onFailure }: LineOptions,
  handle: (text: string) => Promise<void>,
): Promise<void> {
  if (given) return handle(given);
  const isInteractive = process.stdin.isTTY && !json;
  const lines = createInterface({
    input: process.stdin,
    output: isInteractive ? process.stdout : undefined,
    crlfDelay: Infinity,
  });
  let isOpen = true;
  lines.on('close', () => (isOpen = false));
  // At a terminal, Ctrl+C comes here as a key. It stops a reply that listens for it, and otherwise ends the input.
  lines.on('SIGINT', () => process.emit('SIGINT') || lines.close());
  const prompt = (): void => void (isInteractive && isOpen && lines.prompt());
  let number = 0;
  prompt();
  for await (const line of lines) {
    number++;
    try {
      if (line.trim()) await handle(json ? textOf(line.trim(), number) : line.trim());
    } catch (error) {
      const problem = problemOf(error);
      reportFailure(problem);
      if (json) printJson({ ...onFailure, error: problem.message });
    }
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

export function printJson(value: object): void {
  console.log(JSON.stringify(value));
}

/** A model's or a file's text must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '');
}

export function reportFailure(problem: Problem): void {
  warn(problem);
  process.exitCode = 1;
}

export function warn({ message, fix }: Problem): void {
  const hint =
    fix?.kind === 'consent'
      ? ` To allow it, add --allow "${fix.destination}".`
      : fix?.kind === 'download'
        ? ' "sunwell setup" downloads what is missing.'
        : '';
  console.error(printable(message + hint));
}
