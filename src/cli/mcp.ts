import type { Sunwell } from '../app/api';

/** The SDK is a bundle of its own, which the other commands never load. */
export async function serveMcp(sunwell: Sunwell): Promise<void> {
  const { serve } = await import('./mcp-server');
  await serve(sunwell);
}
