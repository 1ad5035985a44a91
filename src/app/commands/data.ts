import { refusal } from '../../base/problem';
import { INCOGNITO_PREFIX, isIncognito } from '../../memory/session-logs';
import { eraseEverything } from '../forgetting';
import { exportAll } from '../export';
import { type Invocation, line, type Outcome, say } from './command';

export async function pause({ person }: Invocation): Promise<Outcome> {
  await person.privacyStore.setPaused(true);
  return say(
    'Learning is paused in every window. What you say until you resume is never learned; what is known stays in use.',
  );
}

export async function resume({ person }: Invocation): Promise<Outcome> {
  await person.privacyStore.setPaused(false);
  return say('Sunwell is learning again.');
}

export async function exportEverything({ person }: Invocation): Promise<Outcome> {
  return { lines: [], document: { name: 'sunwell-export.json', language: 'json', text: await exportAll(person) } };
}

export async function switchUser({ person, argument, session }: Invocation): Promise<Outcome> {
  if (argument === '--new') return { lines: [], ask: { prompt: "The new user's name", command: '/user' } };
  if (!argument) {
    const others = (await person.users.file.read()).all.filter((name) => name !== person.name);
    return {
      lines: [line(`Sunwell is talking to ${person.name}.`)],
      choices: [
        ...others.map((name) => ({ label: `Switch to ${name}`, command: `/user ${name}` })),
        { label: 'Add a user', command: '/user --new' },
      ],
    };
  }
  const { name, isNew } = await person.users.switchTo(argument);
  if (name === person.name) return say(`Sunwell is already talking to ${name}.`);
  const fresh = session && (isIncognito(session) ? INCOGNITO_PREFIX : '') + person.clock.newId();
  return { ...say(isNew ? `Added ${name}, about whom nothing is known yet.` : `Switched to ${name}.`), session: fresh };
}

export function incognito({ person, argument, session }: Invocation): Promise<Outcome> {
  if (!session) throw refusal('/incognito works in a chat.');
  if (!['', 'on', 'off'].includes(argument.toLowerCase()))
    throw refusal('/incognito takes on, off or nothing. Send your message after it.');
  const isWanted = argument ? argument.toLowerCase() === 'on' : !isIncognito(session);
  const text = isWanted
    ? 'Incognito: Sunwell uses what it knows, and writes nothing of this chat. /incognito leaves it.'
    : 'Incognito is off. This is a new chat, and is learned from as usual.';
  const next =
    isWanted === isIncognito(session) ? undefined : (isWanted ? INCOGNITO_PREFIX : '') + person.clock.newId();
  return Promise.resolve({ ...say(text), session: next });
}

export async function erase({ person, argument, session }: Invocation): Promise<Outcome> {
  if (argument.toLowerCase() !== 'confirm') {
    return {
      lines: [
        line(
          `This erases every fact, wish, mode and chat log of ${person.name}, in all projects. It cannot be undone.`,
        ),
      ],
      choices: [{ label: 'Yes, erase everything', command: '/erase confirm' }],
    };
  }
  await eraseEverything(person);
  person.chats.resetModes();
  return {
    ...say('Everything is erased.'),
    session: session && !isIncognito(session) ? person.clock.newId() : undefined,
  };
}
