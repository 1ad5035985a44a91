import { existsSync } from 'node:fs';
import { cachePath } from './paths.mjs';
import { run } from './processes.mjs';
import { findOnPath } from './programs.mjs';
import { announce, SetupError } from './report.mjs';

const CHECKERS = ['ruff==0.17.8', 'mypy==2.5.0'];

/** Returns a Python that has ruff and mypy, in a virtual environment in the cache. */
export async function ensurePythonCheckers() {
  const folder = cachePath('tools', 'python');
  const python = cachePath('tools', 'python', process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  announce('Installing ruff and mypy');
  if (!existsSync(python)) {
    const system = findOnPath('python3', 'python');
    if (!system) throw new SetupError('Python is missing. Install Python 3.11 or later, with its venv module.');
    await run(system, ['-m', 'venv', folder]);
  }
  await run(python, ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...CHECKERS]);
  return python;
}
