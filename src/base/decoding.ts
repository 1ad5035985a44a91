import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** For text that is only shown or sent: UTF-8, or what its byte order mark says. A stray byte becomes U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** `decode`, for bytes that come in pieces. */
export async function* decodePieces(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const piece of pieces)
    yield (decoder ??= new TextDecoder(getBOMEncoding(piece) ?? 'utf-8')).decode(piece, { stream: true });
}

/** For text that is kept: like `decode`, but it throws at a stray byte. `start` is the start of the file. */
export function strictDecoder(start: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal: true });
}

export function notText(encoding: string): string {
  return `it is not ${encoding.toUpperCase()} text. Save it as UTF-8, or as UTF-16 with a byte order mark.`;
}
