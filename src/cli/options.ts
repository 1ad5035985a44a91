import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InvalidArgumentError } from 'commander';
import { name, publisher } from '../../package.json';
import { createSunwell } from '../app';
import type { Sunwell } from '../app/api';
import { NO_WORKSPACE, WORKSPACE_VARIABLE } from '../base/assistants';
import { refusal } from '../base/problem';
import { type Settings, settingsSchema } from '../base/settings';
import { parseHost } from '../models/host';
import { note } from './output';

export interface Options {
  storage?: string;
  workspace?: string;
  host?: string;
  model?: string;
  extractionModel?: string;
  embeddingModel?: string;
  identity: boolean;
  set?: Partial<Settings>;
  allow?: string;
  json?: boolean;
  verbose?: boolean;
}

export async function openSunwell(options: Options): Promise<Sunwell> {
  const { host, model, extractionModel, embeddingModel, workspace = '.' } = options;
  if (host) parseHost(host);
  if (!existsSync(workspace)) throw refusal(`The workspace ${workspace} does not exist.`);
  const settings = settingsSchema.parse({
    host,
    model,
    extractionModel,
    embeddingModel,
    'identity.enabled': options.identity,
    ...options.set,
  });
  const uri = (!options.workspace && process.env[WORKSPACE_VARIABLE]) || pathToFileURL(resolve(workspace)).href;
  const sunwell = createSunwell({
    storage: resolve(options.storage ?? editorStorage()),
    workspace: uri === NO_WORKSPACE ? undefined : { uri },
    project: { folders: () => [resolve(workspace)], isTrusted: () => true },
    waitsForLearning: true,
    hostToken: () => Promise.resolve(process.env.SUNWELL_OLLAMA_TOKEN),
    installation: dirname(dirname(realpathSync(__filename))),
    settings: () => settings,
    log: (line) => options.verbose && note(line),
  });
  if (options.allow)
    await sunwell.fix(
      { kind: 'consent', label: 'Allow', destination: options.allow },
      () => undefined,
      new AbortController().signal,
    );
  return sunwell;
}

export function parseSetting(assignment: string, earlier: Partial<Settings> = {}): Partial<Settings> {
  const [, key = '', text = ''] = /^(?:sunwell\.)?([^=]*)=([^]*)$/.exec(assignment) ?? [];
  const schema = Object.entries(settingsSchema.shape).find(([setting]) => setting === key)?.[1];
  if (!schema)
    throw new InvalidArgumentError(`Give NAME=VALUE, with one of: ${Object.keys(settingsSchema.shape).join(', ')}.`);
  const isText = schema.safeParse(text).success || !/^(?:true|false|0|[1-9]\d*)$/.test(text);
  const parsed = schema.safeParse(isText ? text : JSON.parse(text));
  if (!parsed.success) throw new InvalidArgumentError(`${parsed.error.issues[0]?.message}.`);
  return { ...earlier, [key]: parsed.data };
}

/** The extension's global storage in the first editor that has one, or else where VS Code would put it. */
function editorStorage(): string {
  const home = homedir();
  const configuration =
    { darwin: join(home, 'Library', 'Application Support'), win32: process.env.APPDATA }[process.platform as string] ??
    process.env.XDG_CONFIG_HOME ??
    join(home, '.config');
  const storageIn = (...profile: string[]): string => join(...profile, 'User', 'globalStorage', `${publisher}.${name}`);
  const others = [
    storageIn(configuration, 'Code - Insiders'),
    storageIn(configuration, 'VSCodium'),
    storageIn(process.env.XDG_DATA_HOME ?? join(home, '.local', 'share'), 'code-server'),
  ];
  const usual = storageIn(configuration, 'Code');
  return [usual, ...others].find((folder) => existsSync(folder)) ?? usual;
}
