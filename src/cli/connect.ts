import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Argument, type Command } from 'commander';
import type { Sunwell } from '../app/api';
import { type Agent, AGENTS } from '../base/agents';
import { problemOf, refusal } from '../base/problem';
import { count, oneLine } from '../base/text';
import { isLeftOut } from '../connections/left-out';
import { keyOf, locate } from '../project/location';
import {
  type ConfigurationChange,
  type ConnectionChoices,
  type ConnectionPreview,
  describeGiving,
  describeReading,
} from '../protocol/connections';
import type { Options } from './options';
import { print, printReport, reportFailure } from './output';
import { run } from './run';

interface ConnectOptions {
  yes?: boolean;
  leaveOut?: string[];
  include?: string[];
  personal?: boolean;
}

export function declareConnect(program: Command): void {
  const agents = (usual: string): Argument =>
    new Argument('[agent...]', `by default, all that are ${usual}`).choices(AGENTS);
  const collect = (folder: string, earlier: string[] = []): string[] => [...earlier, folder];
  program
    .command('connect')
    .description("after a preview, let Sunwell read an agent's chats and tell it what you have taught")
    .addArgument(agents('found'))
    .option('--yes', 'do not ask')
    .option('--leave-out <folder>', 'read nothing and give nothing in this project; can be repeated', collect)
    .option('--include <folder>', 'take back a --leave-out; can be repeated', collect)
    .option('--personal', 'give personal facts too')
    .option('--no-personal', 'take that back')
    .action(run(connect));
  program
    .command('disconnect')
    .description("stop reading an agent's chats, and take Sunwell out of its configuration")
    .addArgument(agents('connected'))
    .action(run(disconnect));
}

async function connect(sunwell: Sunwell, options: Options & ConnectOptions, named: string[]): Promise<void> {
  const rows = await sunwell.agents();
  const chosen = rows.filter(({ agent, isFound, isConnected }) =>
    named.length > 0 ? named.includes(agent) : isFound || isConnected,
  );
  const canAsk = process.stdin.isTTY && process.stdout.isTTY && !options.json;
  const { say, finish } = reporter(options.json);
  const results: object[] = [];
  let [isAnyConnected, isAnyWaiting] = [false, false];
  for (const { agent, title } of chosen) {
    const preview = await sunwell.previewConnection(agent);
    const wanted = { ...preview, ...(await choicesOf(preview, options)) };
    const shown = wanted.projects.map((project) => ({ ...project, isLeftOut: isLeftOut(wanted, project.root) }));
    const result = { ...wanted, projects: shown };
    results.push(result);
    if (preview.problem) {
      reportFailure(preview.problem);
      say(`${title} cannot be connected as things are.\n`);
      continue;
    }
    say(previewText(result));
    const choices = options.yes ? result : canAsk ? await askAbout(result) : undefined;
    isAnyWaiting ||= !options.yes && !canAsk;
    const row = choices && (await sunwell.connect(agent, choices).catch((error) => reportFailure(problemOf(error))));
    Object.assign(result, row);
    isAnyConnected ||= Boolean(row);
    if (row) say([`${title} is connected.`, ...row.faults.map(({ message }) => message), ''].join('\n'));
    else say(choices || canAsk ? `Nothing was changed for ${title}.\n` : '');
  }
  if (chosen.length === 0) say(`No agent was found. Sunwell looked in ${rows.map(({ folder }) => folder).join(', ')}.`);
  if (isAnyWaiting) say('Nothing was changed. Add --yes to connect.');
  if (isAnyConnected) say('"sunwell sync" reads the chats, and "sunwell habits" then shows what you keep saying.');
  finish({ agents: results });
}

async function disconnect(sunwell: Sunwell, { json }: Options, named: string[]): Promise<void> {
  const { say, finish } = reporter(json);
  const results: object[] = [];
  const failures = new Set<string>();
  for (const agent of named.length > 0 ? new Set(named as Agent[]) : AGENTS) {
    try {
      const result = await sunwell.disconnect(agent);
      const { title, wasConnected, changes, notes } = result;
      if (!wasConnected && changes.length === 0 && named.length === 0) continue;
      results.push(result);
      const outcome =
        wasConnected || changes.length > 0 ? 'is disconnected. What was learned stays' : 'was not connected';
      say([`${title} ${outcome}.`, ...changes.map(({ path }) => `  Took Sunwell out of ${path}`), ...notes].join('\n'));
    } catch (error) {
      const problem = problemOf(error);
      if (!failures.has(problem.message)) reportFailure(problem);
      failures.add(problem.message);
    }
  }
  if (results.length === 0 && failures.size === 0) say('No agent is connected.');
  finish({ agents: results, ...(failures.size > 0 && { error: [...failures].join(' ') }) });
}

/** Text is printed as it comes, since a question may follow. JSON is one line at the end. */
function reporter(json?: boolean): { say: (text: string) => void; finish: (fields: object) => void } {
  const said: string[] = [];
  return {
    say: (text) => (json ? void said.push(text) : print(text)),
    finish: (fields) => void (json && printReport(json, said.join('\n').trim(), fields)),
  };
}

async function choicesOf(preview: ConnectionPreview, options: ConnectOptions): Promise<ConnectionChoices> {
  const known = [...preview.leftOut, ...preview.projects.map(({ root }) => root)];
  const rootOf = async (folder: string): Promise<string> => {
    if (known.includes(folder)) return folder;
    const { root } = await locate(keyOf(resolve(folder)));
    // After a slip of the pen, the project would be read.
    if (!known.includes(root) && !existsSync(folder)) throw refusal(`There is no project in ${folder}.`);
    return root;
  };
  const added = await Promise.all((options.leaveOut ?? []).map(rootOf));
  const included = await Promise.all((options.include ?? []).map(rootOf));
  return {
    leftOut: [...preview.leftOut.filter((root) => !included.includes(root)), ...added],
    getsPersonalFacts: options.personal ?? preview.getsPersonalFacts,
  };
}

function previewText(preview: ConnectionPreview): string {
  const { title, folder, projects, leftOut, getsPersonalFacts, changes, notes } = preview;
  return [
    `${title}, in ${folder}`,
    describeReading(projects),
    ...projects.map(
      ({ root, chats, isLeftOut }, index) =>
        `  ${index + 1}. ${oneLine(root)} (${count(chats, 'chat')}${isLeftOut ? ', left out' : ''})`,
    ),
    ...[...new Set(leftOut)].map((root) => `Left out, as a whole project: ${oneLine(root)}`),
    describeGiving(title, getsPersonalFacts),
    ...(getsPersonalFacts ? [] : ['It gets no personal facts unless you add --personal.']),
    ...(changes.length > 0 ? changes.flatMap(changeLines) : ['Its configuration needs no change.']),
    ...notes,
  ].join('\n');
}

function changeLines({ path, isNew, entries }: ConfigurationChange): string[] {
  return [
    `${isNew ? 'A new file,' : 'In'} ${path}:`,
    ...entries.map(({ verb, key, value }) => `  ${verb} ${key}: ${value}`),
  ];
}

/** Nothing but a yes connects. Numbers leave projects out or take them back in, and then it asks again. */
async function askAbout(preview: ConnectionPreview): Promise<ConnectionChoices | undefined> {
  const { title, projects, getsPersonalFacts } = preview;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((answer) => terminal.once('close', () => answer('')));
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  const question = `Connect ${title}? [y/N${projects.length > 0 ? ', or the numbers of projects to leave out' : ''}] `;
  let { leftOut } = preview;
  try {
    for (;;) {
      const answer = (await Promise.race([terminal.question(question).catch(() => ''), closed])).trim();
      if (!/^\d[\d\s,]*$/.test(answer)) return /^y(?:es)?$/i.test(answer) ? { leftOut, getsPersonalFacts } : undefined;
      for (const number of new Set(answer.match(/\d+/g))) {
        const root = projects[Number(number) - 1]?.root;
        if (root === undefined) print(`There is no project ${number}.`);
        else leftOut = leftOut.includes(root) ? leftOut.filter((other) => other !== root) : [...leftOut, root];
      }
      print(`Left out: ${leftOut.map(oneLine).join(', ') || 'none'}. A number that is given again takes it back in.`);
    }
  } finally {
    terminal.close();
  }
}
