import type { Sunwell } from '../app/api';
import { refusal } from '../base/problem';

export function serveMcp(_sunwell: Sunwell): Promise<void> {
  return Promise.reject(refusal('This build has no MCP server.'));
}
