import { createReadStream } from 'node:fs';
import { JSONParser } from '@streamparser/json';
import { messageOf } from '../../base/problem';
import { fileProblem } from '../../storage/files';
import type { Watch } from './plan';

interface Member {
  /** A number in a list, a name in an object. */
  key: number | string;
  value: unknown;
}

/** Gives the members at the top of a JSON file one by one, and leaves the event loop free between its chunks. */
export async function* streamJson(path: string, bytes: number, watch: Required<Watch>): AsyncGenerator<Member> {
  const members: Member[] = [];
  const parser = new JSONParser({ paths: ['$.*'], keepStack: false });
  parser.onValue = ({ key, value }) => void (key !== undefined && members.push({ key, value }));
  // Not the parser's own message, which quotes the file.
  const damaged = (cause: string): Error => fileProblem(path, `it is damaged (${cause}). Nothing was imported.`);
  let read = 0;
  for await (const chunk of chunksOf(path)) {
    watch.signal.throwIfAborted();
    try {
      parser.write(chunk);
    } catch (error) {
      const position = /position "(\d+)"/.exec(messageOf(error))?.[1];
      throw damaged(
        `it is not JSON in UTF-8 ${position ? `at byte ${read + Number(position)}` : `before byte ${read + chunk.length}`}`,
      );
    }
    read += chunk.length;
    watch.onProgress(read, bytes);
    yield* members.splice(0);
  }
  if (!parser.isEnded) throw damaged(read === 0 ? 'it is empty' : 'it ends too early');
}

async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path) as AsyncIterable<Buffer>;
  } catch (error) {
    throw fileProblem(path, `it could not be read (${messageOf(error)}).`);
  }
}
