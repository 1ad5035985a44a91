import { redact, REDACTED } from '../base/redaction';

/** Redacts code, and keeps each line at its number. */
export async function withoutSecrets(code: string): Promise<string> {
  const { text, secrets } = await redact(code);
  const spanning = secrets.filter((secret) => secret.includes('\n')).sort((a, b) => b.length - a.length);
  if (spanning.length === 0) return text;
  const padded = spanning.reduce((rest, key) => rest.replaceAll(key, REDACTED + key.replace(/[^\n]/g, '')), code);
  return (await redact(padded)).text;
}
