import { JSONParser } from '@streamparser/json';
import { notText, strictDecoder } from '../base/decoding';
import { messageOf } from '../base/problem';
import { fileProblem, unreadable } from '../storage/files';
import type { JsonFile } from './json-files';

interface Member {
  /** A number in a list, a name in an object. */
  key: number | string;
  value: unknown;
}

/** Gives the members at the top of a JSON file one by one, and leaves the event loop free between its chunks. */
export async function* streamJson(file: JsonFile, onRead: (bytes: number) => void): AsyncGenerator<Member> {
  const members: Member[] = [];
  const parser = new JSONParser({ paths: ['$.*'], keepStack: false });
  parser.onValue = ({ key, value }) => void (key !== undefined && members.push({ key, value }));
  // Not the parser's own message, which quotes the file.
  const damaged = (cause: string): Error => fileProblem(file.path, `it is damaged (${cause}).`);
  let decoder: ReturnType<typeof strictDecoder> | undefined;
  let parsed = 0;
  for await (const chunk of chunksOf(file)) {
    onRead(chunk.length);
    decoder ??= strictDecoder(chunk);
    let text: string;
    try {
      text = decoder.decode(chunk, { stream: true });
    } catch {
      throw fileProblem(file.path, notText(decoder.encoding));
    }
    try {
      parser.write(text);
    } catch (error) {
      const position = /position "(\d+)"/.exec(messageOf(error))?.[1];
      const place = position ? `near byte ${parsed + Number(position)}` : `before byte ${parsed + chunk.length}`;
      throw damaged(`it is not JSON in ${decoder.encoding.toUpperCase()} ${place}`);
    }
    parsed += chunk.length;
    yield* members.splice(0);
  }
  if (!parser.isEnded) throw damaged(parsed === 0 ? 'it is empty' : 'it ends too early');
}

async function* chunksOf(file: JsonFile): AsyncGenerator<Buffer> {
  try {
    yield* (await file.open()) as AsyncIterable<Buffer>;
  } catch (error) {
    throw unreadable(file.path, error);
  }
}
