import type { Session } from '../archive/session';
import type { Mode } from '../base/vocabulary';
import type { Services } from '../knowledge/services';
import type { Project } from '../project/project';
import type { TurnInput } from '../protocol/events';
import type { Triggers } from '../style/modes';
import type { Script } from './answering';

export interface Conversation extends Services {
  triggers: Triggers;
  project: Project;
  /** `session` is the chat before the message that is being answered. */
  grounding(session: Session): Promise<Grounding>;
}

/** What keeps the persona steady. */
export interface Grounding {
  /** For the system message, so the same for a whole chat. */
  exemplars: readonly string[];
  /** Rides in this one message. Mostly empty. */
  reinforcement: string;
}

export const NO_GROUNDING: Grounding = { exemplars: [], reinforcement: '' };

export interface ReplyRequest extends TurnInput {
  session: string;
  /** Named by this message's command; it outranks any lock. */
  mode?: Mode;
  /** Locked for the whole window; a chat's own lock outranks it. */
  windowMode?: Mode;
  /** Takes the place of one question and its answer. */
  script?: Script;
}

/** A file that cannot be read or written is reported, and the chat goes on without it. */
export type Warn = (error: unknown) => void;
