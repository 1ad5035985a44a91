// Usage: npm run manifest. Writes the parts of package.json, and the schema in media/, that derive from the source.
import { readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import * as prettier from 'prettier';
import { z } from 'zod';
import { settingsSchema } from '../src/base/settings';
import { IDENTITY_FILE_NAME, identityFileSchema } from '../src/style/identity-file';
import { ASSISTANT_TOOLS } from '../src/protocol/assistant-tools';
import { COMMANDS, idOf } from '../src/protocol/commands';
import { EDITOR_COMMANDS } from '../src/vscode/editor-commands';

const MANIFEST = 'package.json';
const IDENTITY_SCHEMA = 'media/identity.schema.json';

interface Manifest {
  contributes: { chatParticipants: object[] };
}

/** What each derived file should hold, by its path in the repository. */
export async function derivedFiles(): Promise<Record<string, unknown>> {
  const manifest = JSON.parse(await readFile(inRepository(MANIFEST), 'utf8')) as Manifest;
  const contributes = {
    ...manifest.contributes,
    chatParticipants: manifest.contributes.chatParticipants.map((entry) => ({ ...entry, commands: slashCommands() })),
    commands: paletteCommands(),
    configuration: { title: 'Sunwell', properties: settings() },
    languageModelTools: readOnlyTools(),
    yamlValidation: [{ fileMatch: IDENTITY_FILE_NAME, url: `./${IDENTITY_SCHEMA}` }],
  };
  return {
    [MANIFEST]: { ...manifest, contributes },
    [IDENTITY_SCHEMA]: z.toJSONSchema(identityFileSchema, { target: 'draft-7', io: 'input' }),
  };
}

export function inRepository(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/** VS Code allows one word, so the second word of a command is an argument of the first. */
function slashCommands(): object[] {
  return COMMANDS.filter(({ name }) => !name.includes(' ')).map(({ name, description }) => {
    const seconds = COMMANDS.filter((other) => other.name.startsWith(`${name} `)).map(
      (other) => other.name.split(' ')[1],
    );
    return { name, description: seconds.length > 0 ? `${description}. Or add: ${seconds.join(', ')}` : description };
  });
}

function paletteCommands(): object[] {
  const titles = [...Object.entries(EDITOR_COMMANDS), ...COMMANDS.map(({ name, title }) => [idOf(name), title])];
  return titles.map(([id, title]) => ({
    command: `sunwell.${id}`,
    title,
    category: 'Sunwell',
    ...(id === 'openChat' && { icon: '$(comment-discussion)' }),
  }));
}

function readOnlyTools(): object[] {
  return Object.entries(ASSISTANT_TOOLS)
    .filter(([, { isReadOnly }]) => isReadOnly)
    .map(([name, { title, description, input }]) => {
      const { type, properties, required } = z.toJSONSchema(input, { io: 'input' });
      return {
        name,
        displayName: `Sunwell: ${title}`,
        modelDescription: description,
        userDescription: title,
        canBeReferencedInPrompt: true,
        toolReferenceName: name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
        inputSchema: { type, properties, ...(required && { required }) },
      };
    });
}

/** `application`, not `machine`: in a remote window the latter comes from the remote, where a dev container sets it. */
function settings(): Record<string, object> {
  const { properties = {} } = z.toJSONSchema(settingsSchema, { io: 'input' });
  return Object.fromEntries(
    Object.entries(properties).map(([name, schema], order) => [
      `sunwell.${name}`,
      { ...(schema as object), scope: 'application', order },
    ]),
  );
}

async function writeDerivedFiles(): Promise<void> {
  for (const [name, content] of Object.entries(await derivedFiles())) {
    const filepath = inRepository(name);
    const options = { ...(await prettier.resolveConfig(filepath)), filepath };
    await writeFile(filepath, await prettier.format(JSON.stringify(content, null, 2), options));
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) void writeDerivedFiles();
