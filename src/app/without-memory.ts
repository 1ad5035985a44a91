import { join } from 'node:path';
import { SLASH_COMMAND } from '../app/commands';
import type { Shared } from '../app/person';
import { INCOGNITO_PREFIX } from '../base/incognito';
import { checkMessageSize } from '../base/limits';
import { type Problem, problemOf, SunwellError } from '../base/problem';
import { SoulFiles } from '../character/soul-files';
import type { Conversation } from '../chat/conversation';
import { reply } from '../chat/reply';
import { Knowledge } from '../knowledge/knowledge';
import { outletOf } from '../knowledge/view';
import { forgetRequest } from '../learning/plain-commands';
import { NO_GROUNDING } from '../persona/grounder';
import type { TurnEvent, TurnInput } from '../protocol/events';
import { Telemetry } from '../telemetry/telemetry';

/**
 * Keeps the chat going while `users.json` or `workspaces.json` cannot be used. Who is speaking is then unknown, or
 * whether the project is isolated, so the chat is an incognito one that reads nobody's memory.
 */
export class ChatWithoutMemory {
  private readonly conversation: Conversation;

  constructor(shared: Shared) {
    // Never created, since an incognito chat writes nothing.
    const nobody = join(shared.storage, 'nobody');
    this.conversation = {
      ...shared,
      outlet: outletOf({ ...shared, knowledge: new Knowledge({ global: nobody, workspace: nobody }) }),
      telemetry: new Telemetry({ append: () => Promise.resolve(), read: () => Promise.resolve([]) }, () =>
        shared.settings(),
      ),
      souls: new SoulFiles(shared.storage, nobody, () => Promise.resolve(undefined)),
      grounder: { of: () => Promise.resolve(NO_GROUNDING) },
    };
  }

  async *runTurn(cause: Problem, session: string, input: TurnInput, signal: AbortSignal): AsyncGenerator<TurnEvent> {
    try {
      checkMessageSize(input.text);
      // A model would only pretend to have done it.
      if (SLASH_COMMAND.test(input.text) || forgetRequest(input.text)) throw new SunwellError(cause);
      const message = `${cause.message} Until that is put right, Sunwell answers without its memory and keeps nothing.`;
      yield { type: 'warning', problem: { ...cause, message } };
      yield* reply(this.conversation, { ...input, session: INCOGNITO_PREFIX + session }, signal);
      yield { type: 'done', cancelled: signal.aborted };
    } catch (error) {
      yield signal.aborted ? { type: 'done', cancelled: true } : { type: 'error', problem: problemOf(error) };
    }
  }
}
