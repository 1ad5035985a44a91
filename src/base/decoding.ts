import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** For text that is only shown or sent: UTF-8, or what its byte order mark says. A stray byte becomes U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** For text that is kept: like `decode`, but it throws at a stray byte. `start` is the start of the file. */
export function strictDecoder(start: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal: true });
}

export function notText(encoding: string): string {
  return `it is not ${encoding.toUpperCase()} text. Save it as UTF-8, or as UTF-16 with a byte order mark.`;
}
