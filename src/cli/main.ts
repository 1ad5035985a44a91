import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import type { Sunwell } from '../app/api';
import { problemOf } from '../base/problem';
import { silenceNotices } from '../models/silence';
import { chat } from './chat';
import { extract, recall, search, setUp } from './commands';
import { openSunwell, type Options, parseSetting } from './options';
import { makeOutputPrivate, note, printJson, printJsonText, reportFailure } from './output';
import { importFile, learnImports, link, offerLink, writeInstructions } from './transfer';

const program = new Command('sunwell')
  .description('A chat assistant that learns who you are and how you like to be answered, on your own machine.')
  .version(version)
  .option('--storage <dir>', 'where memory is kept (default: the store of the editor that you used last)')
  .option('--workspace <folder>', 'the project that is being talked about (default: the current folder)')
  .option('--host <url>', 'the address of Ollama')
  .option('--model <name>', 'the model that answers')
  .option('--extraction-model <name>', 'the model that learns')
  .option('--embedding-model <name>', 'the model that finds memories by meaning')
  .option('--no-identity', 'neither learn nor use how you like to be answered')
  .addOption(
    new Option('--set <name=value>', 'any other setting, without "sunwell."; can be repeated').argParser(parseSetting),
  )
  .option(
    '--allow <destination>',
    'let a destination that is not local receive what was learned, until you revoke it in the sidebar',
  )
  .option('--json', 'read one {"text": …} a line, and write one object a line')
  .option('--verbose', 'write diagnostics to standard error')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError();

/** Gives a command its Sunwell, and turns what it throws into one line and a failing exit code. */
function run<Own>(
  work: (sunwell: Sunwell, options: Options & Own, argument: string[]) => Promise<void>,
): (this: Command) => Promise<void> {
  return async function () {
    let sunwell: Sunwell | undefined;
    try {
      const options = this.optsWithGlobals<Options & Own>();
      sunwell = await openSunwell(options);
      if (!['link', 'setup'].includes(this.name())) await offerLink(sunwell);
      await work(sunwell, options, this.args);
    } catch (error) {
      reportFailure(problemOf(error));
    } finally {
      await sunwell?.dispose();
    }
  };
}

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

program
  .command('chat')
  .description('one chat, a message a line; slash commands work')
  .option('--no-reply', 'do everything but generate replies')
  .action(run(chat));
program
  .command('extract [message...]')
  .description('show what each message would teach; stores nothing')
  .action(run(extract));
program
  .command('recall [query...]')
  .description('search the facts in force')
  .option('--limit <n>', 'how many to give', positiveInteger, 10)
  .action(run(recall));
program
  .command('search [query...]')
  .description("search what you said in this project's chats")
  .option('--limit <n>', 'how many passages to give', positiveInteger, 10)
  .action(run(search));
program
  .command('import <path...>')
  .description(
    'take an export or a chat history (also zipped or as a folder), rules such as AGENTS.md, an identity in YAML, or a .txt file with one fact a line',
  )
  .option('--dry-run', 'show what the file holds, and store nothing')
  .option('--no-learn', 'queue the messages, and leave them to the editor or to "learn"')
  .option('--keep-apart', 'keep the project that an export was made in under its own path, not in this one')
  .action(run(importFile));
program
  .command('learn')
  .description('learn from the imported messages that are waiting')
  .option('--discard', 'drop them instead')
  .action(run(learnImports));
program
  .command('instructions [file]')
  .description('show the diff that puts your identity into AGENTS.md, CLAUDE.md or .github/copilot-instructions.md')
  .option('--with <id...>', 'add these facts, personal ones too')
  .option('--without <id...>', 'leave these facts out')
  .option('--write', 'write the file')
  .action(run(writeInstructions));
program
  .command('link [project]')
  .description(
    'give this project the memory of another clone, or of where it was before; with no project, list those there are',
  )
  .option('--keep-apart', 'do not offer to link this clone again')
  .action(run(link));
program
  .command('export')
  .description('print all that is kept, globally and for every project, as JSON')
  .action(
    run(async (sunwell, { json }) => {
      makeOutputPrivate();
      const text = await sunwell.exportAll();
      if (json) printJson(JSON.parse(text));
      else printJsonText(text);
    }),
  );
program.command('setup').description('download whichever of the chosen models is missing').action(run(setUp));
program
  .command('mcp')
  .description('serve the identity, recall and search to another assistant, over standard input and output')
  // The SDK is a bundle of its own, which the other commands never load.
  .action(run(async (sunwell) => (await import('./mcp-server')).serve(sunwell)));

// Ollama's client logs bad answers as they come, which would break --json and MCP, and could drive the terminal.
console.log = console.warn = () => undefined;
silenceNotices.subscribe((line) => note(`(${String(line)})`));
// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
void program.parseAsync();
