/** The Ollama that `npm test` shares among all tests. Model and browser tests get its replies repeatable and short. */
export function testHost(): string {
  const host = process.env.SUNWELL_TEST_HOST;
  if (!host) throw new Error('SUNWELL_TEST_HOST is not set. Run this test through npm test, which starts Ollama.');
  return host;
}
