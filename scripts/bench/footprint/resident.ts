import { readFileSync } from 'node:fs';

/** In bytes. */
export interface Resident {
  resident: number;
  peak: number;
}

/** Only Linux tells another process's peak. */
export function residentOf(pid: number): Resident {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const bytesOf = (field: string): number => 1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]);
  return { resident: bytesOf('VmRSS'), peak: bytesOf('VmHWM') };
}
