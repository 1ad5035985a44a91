import type { SessionRow } from '../../protocol/views';
import type { Chat, ChatContext, ChatEntry, ChatUpdate, Chip } from '../../protocol/webview-chat';

export interface State {
  chat?: Chat;
  context?: ChatContext;
  chips?: Chip[];
  sessions?: SessionRow[];
}

/** Entries that did not change keep their identity, and so are not rendered again. */
export function reduce(state: State, update: ChatUpdate): State {
  const entries = state.chat?.entries ?? [];
  const withEntries = (changed: ChatEntry[]): State => ({
    ...state,
    chat: state.chat && { ...state.chat, entries: changed },
  });
  switch (update.type) {
    case 'chat':
      return { ...state, chat: update.chat, sessions: undefined };
    case 'entry': {
      const index = entries.findIndex(({ key }) => key === update.entry.key);
      return withEntries(index < 0 ? [...entries, update.entry] : entries.with(index, update.entry));
    }
    case 'text':
      return withEntries(
        entries.map((entry) => (entry.key === update.key ? { ...entry, reply: entry.reply + update.text } : entry)),
      );
    case 'context':
      return { ...state, context: update.context };
    case 'chips':
      return { ...state, chips: update.chips };
    case 'sessions':
      return { ...state, sessions: update.sessions };
    default:
      return state;
  }
}
