import { turnsOfChat } from '../../archive/chats';
import { sourceOf } from '../../archive/cutting';
import { refusal } from '../../base/problem';
import { oneLine, shorten } from '../../base/text';
import { THIS_MACHINE } from '../../knowledge/view';
import { heading, item, line } from '../../protocol/lines';
import { dayOf, originOf, type Passage, showChatCommand } from '../../protocol/passages';
import type { Person } from '../person';
import { askFor, type Invocation, type Outcome, say, splitWord } from './command';

const MOST_SHOWN = 5;

export async function search(invocation: Invocation): Promise<Outcome> {
  const { person, argument } = invocation;
  if (!argument) return askFor('Search this project’s chats for…', '/search', { type: 'search', text: '' });
  const [flag, chat] = splitWord(argument);
  return flag === '--chat' ? showChat(person, chat) : searchFor(invocation, argument);
}

export async function searchFor({ person, signal }: Invocation, words: string): Promise<Outcome> {
  const passages = await searchArchive(person, words, MOST_SHOWN, signal);
  if (passages.length === 0) return say('Nothing that you wrote in this project’s chats matches that.');
  const firstOfEachChat = passages.filter(({ chat }, at) => passages.findIndex((one) => one.chat === chat) === at);
  return {
    lines: passages.map((passage) => item(passage.text, originOf(passage))),
    choices: firstOfEachChat.map(({ text, chat }) => ({
      label: `Show the chat with "${shorten(text, 50)}"`,
      command: showChatCommand(chat),
    })),
  };
}

export async function searchArchive(
  { outlet }: Pick<Person, 'outlet'>,
  words: string,
  limit: number,
  signal: AbortSignal,
): Promise<Passage[]> {
  return words.trim() ? (await outlet.viewFor(THIS_MACHINE)).search(words, limit, signal) : [];
}

async function showChat({ knowledge }: Pick<Person, 'knowledge'>, chat: string): Promise<Outcome> {
  const turns = (await turnsOfChat(knowledge.sessions, chat)).filter(({ text }) => text);
  if (!turns[0]) throw refusal('This project has no such chat. It may have been deleted.');
  return {
    lines: [
      heading(`Your messages in a chat of ${dayOf({ time: turns[0].at })} (${sourceOf(turns[0])})`),
      ...turns.map(({ text, proposal }) =>
        line(oneLine(text), proposal && `in answer to the assistant's “${proposal}”`),
      ),
    ],
  };
}
