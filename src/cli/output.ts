import { fchmodSync, fstatSync } from 'node:fs';
import { messageOf, type Problem } from '../base/problem';
import { PRIVATE_FILE } from '../storage/private';
import type { Watch } from '../transfer/plan';

/** What can drive a terminal, or make it show text in another order. */
const CONTROLS = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** All that the command line writes passes through this file, since a model's or a file's text may be anything. */
export function write(text: string): void {
  process.stdout.write(text.replace(CONTROLS, ''));
}

export function print(line: string): void {
  write(`${line}\n`);
}

/** Comes before an export. If standard output is a file, the shell has made it readable to all. */
export function makeOutputPrivate(): void {
  try {
    if (process.platform !== 'win32' && fstatSync(process.stdout.fd).isFile())
      fchmodSync(process.stdout.fd, PRIVATE_FILE);
  } catch (error) {
    note(`Others may be able to read the file that this goes to (${messageOf(error)}).`);
  }
}

/** To standard error. */
export function note(line: string): void {
  process.stderr.write(`${line.replace(CONTROLS, '')}\n`);
}

export function printJson(value: unknown): void {
  printJsonText(JSON.stringify(value));
}

/** Prints the fields as JSON, or else the text. */
export function printResult(json: boolean | undefined, fields: object, text: string): void {
  if (json) printJson(fields);
  else print(text);
}

export function printReport(json: boolean | undefined, report: string, fields: object = {}): void {
  printResult(json, { report, ...fields }, report);
}

/** Loses nothing: the controls that JSON leaves as they are can only be inside a string, where they may be escaped. */
export function printJsonText(json: string): void {
  print(json.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`));
}

let status = '';

/** Takes the place of the last one, and with no text, removes it. Only at a terminal. */
export function showStatus(line: string): void {
  if (process.stderr.isTTY && line !== status) process.stderr.write(`\r\x1b[K${line.replace(CONTROLS, '')}`);
  status = line;
}

/** Only at a terminal, where Ctrl+C is the way to cancel: every step can be taken up again. */
export async function withProgress<T>(label: string, task: (watch: Watch) => Promise<T>): Promise<T> {
  const onProgress = (done: number, total: number): void =>
    showStatus(`${label}: ${((100 * done) / (total || 1)).toFixed(1)}%`);
  return task({ onProgress }).finally(() => showStatus(''));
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
  note(message + hint);
}
