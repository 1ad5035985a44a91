import { silenceNotices } from '../models/silence';
import { note } from './output';
import { createProgram } from './program';
import { runProgram } from './usage';

// Ollama's client logs bad answers as they come, which would break --json and MCP, and could drive the terminal.
console.log = console.warn = () => undefined;
silenceNotices.subscribe((line) => note(`(${String(line)})`));
// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
void runProgram(createProgram(), process.argv.slice(2));
