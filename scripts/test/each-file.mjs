import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, vi } from 'vitest';

// Whatever a test starts inherits this, and so cannot reach the real data folder.
const folder = mkdtempSync(join(tmpdir(), 'sunwell-data-'));
process.env.SUNWELL_DATA = folder;
afterAll(() => rmSync(folder, { recursive: true, force: true }));

// The next file may run in this process.
afterAll(() => void vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals());
