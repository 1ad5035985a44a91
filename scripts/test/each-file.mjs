import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, vi } from 'vitest';
import { homeIn } from '../setup/home.mjs';

// Whatever a test starts inherits this, and so cannot reach the real data folder, or a real agent's files.
const folder = mkdtempSync(join(tmpdir(), 'sunwell-data-'));
const home = mkdtempSync(join(tmpdir(), 'sunwell-home-'));
Object.assign(process.env, homeIn(home), { SUNWELL_DATA: folder });
afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

// The next file may run in this process.
afterAll(() => void vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals());
