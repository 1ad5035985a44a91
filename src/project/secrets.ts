import { redact } from '../base/redaction';

/** Redacts code, and keeps each line at its number. */
export async function withoutSecrets(code: string): Promise<string> {
  return (await redact(code, [], { keepsLines: true })).text;
}
