import { givenFolder } from '../agents/given';
import { ownSoulPath } from '../character/soul-files';
import type { Chats } from '../chat/chats';
import type { Conversation } from '../chat/conversation';
import { Warmer } from '../chat/warming';
import type { Installer } from '../connections/installer';
import { HabitFinder } from '../habits/finder';
import { receiptsOf } from '../knowledge/receipts';
import { type Installation, type Services, servicesOf, upToDate } from '../knowledge/services';
import { outletOf } from '../knowledge/view';
import { Worker } from '../learning/worker';
import { Grounder } from '../persona/grounder';
import type { Change } from '../protocol/events';
import { watchFiles } from '../storage/files';

/** What all users of one window share. */
export interface Shared extends Installation {
  hasWorkspace: boolean;
  chats: Chats;
  installer: Installer;
  emit(change: Change): void;
}

/** One user's side of the application, wired up. Only `app/` knows it. */
export interface Person extends Shared, Services, Conversation {
  worker: Worker;
  warmer: Warmer;
  habits: HabitFinder;
  close(): Promise<void>;
}

export async function openPerson(shared: Shared, name: string): Promise<Person> {
  const services = await servicesOf(shared, name);
  const { knowledge } = services;
  const conversation = { ...services, outlet: outletOf(services), grounder: new Grounder(services) };
  const warmer = new Warmer(conversation, () => shared.chats.windowMode);
  const showState = (): void => shared.emit({ type: 'state' });

  const background: Services = { ...services, expectedPrompt: (catalogue) => warmer.expectedPrompt(catalogue) };
  const worker = new Worker(background, {
    async onLearned(turn, outcomes, isFinal) {
      const receipts = await receiptsOf(await upToDate(services), turn.id, outcomes);
      shared.emit({ type: 'learned', session: turn.session, turn: turn.id, receipts, isFinal });
      showState();
    },
    onProgress: showState,
    onBusy: (isBusy) => (isBusy ? warmer.pause() : void warmer.resume()),
    async activity() {
      const session = shared.chats.last?.session;
      return { turns: session ? (await knowledge.sessions.read(session)).turns : [], liveSessions: shared.chats.live };
    },
  });
  const habits = new HabitFinder(services, showState);
  const stopWatching = watchFiles(
    [...knowledge.paths, givenFolder(knowledge.folders.global), habits.dismissals.file.path],
    showState,
  );
  // A saved soul holds from the next message either way. This has the model read it before that.
  const stopWatchingSoul = watchFiles([ownSoulPath(shared.storage)], () => void worker.wake());

  return {
    ...shared,
    ...conversation,
    worker,
    warmer,
    habits,
    async close() {
      stopWatching();
      stopWatchingSoul();
      warmer.expect(undefined);
      shared.ollamas.close();
      await Promise.all([worker.stop(), habits.stop()]);
    },
  };
}
