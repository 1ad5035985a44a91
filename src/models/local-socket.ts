// One question and one answer between two processes of one user. It is here since no other folder opens a connection.
import { lstatSync, mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';

/** Rejects if nobody listens, or the answer does not come in time. */
export async function askLocally(address: string, question: string, patienceMs: number): Promise<string> {
  // The folder of a process that is long gone may have been made anew by someone else.
  const folder = lstatSync(dirname(address));
  if (!folder.isDirectory() || folder.uid !== process.getuid?.() || folder.mode & 0o077)
    throw new Error(`${dirname(address)} is not private.`);
  const socket = connect({ path: address }).end(question);
  socket.setTimeout(patienceMs, () => socket.destroy(new Error('No answer came.')));
  return textOf(socket);
}

/** Listens on a Unix socket, in a new folder within `parent` that only this user can enter. It goes when the process ends. */
export function answerLocally(parent: string, answer: (question: string) => Promise<string>): Promise<string> {
  const folder = mkdtempSync(join(parent, 'sunwell-hook-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const address = join(folder, 'socket');
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    textOf(socket)
      .then(answer)
      .then(
        (text) => socket.end(text),
        () => socket.destroy(),
      );
  });
  return new Promise((resolve, reject) => server.on('error', reject).listen({ path: address }, () => resolve(address)));
}

function textOf(socket: Socket): Promise<string> {
  const parts: Buffer[] = [];
  return new Promise((resolve, reject) => {
    socket.on('data', (part: Buffer) => parts.push(part)).on('error', reject);
    socket.on('end', () => resolve(Buffer.concat(parts).toString()));
  });
}
