import { join } from 'node:path';
import { ownSoulPath, SoulFiles } from '../character/soul-files';
import type { Chats } from '../chat/chats';
import type { Conversation } from '../chat/conversation';
import { Warmer } from '../chat/warming';
import { Knowledge } from '../knowledge/knowledge';
import { PrivacyStore } from '../knowledge/privacy';
import { receiptsOf } from '../knowledge/receipts';
import type { Services } from '../knowledge/services';
import { userFolder, type Users } from '../knowledge/users';
import { Worker } from '../learning/worker';
import { Grounder } from '../persona/grounder';
import { hiddenFrom, Isolation } from '../project/isolation';
import { readProjectSetup } from '../project/project';
import type { Workspaces } from '../project/workspaces';
import type { Change } from '../protocol/events';
import { watchFiles } from '../storage/files';
import { Journal } from '../storage/journal';
import { Telemetry, telemetryRecordSchema } from '../telemetry/telemetry';

/** What all users of one window share. */
export interface Shared extends Omit<Conversation, 'knowledge' | 'telemetry' | 'privacy' | 'souls' | 'grounding'> {
  storage: string;
  encoderFolder: string;
  hasWorkspace: boolean;
  users: Users;
  workspaces: Workspaces;
  chats: Chats;
  emit(change: Change): void;
}

/** One user's side of the application: what commands, actions and views work on. */
export interface Person extends Shared, Conversation {
  name: string;
  privacyStore: PrivacyStore;
  isolation: Isolation;
  worker: Worker;
  warmer: Warmer;
  /**
   * Their knowledge as seen from each workspace that was ever opened, this one first. Last come the files that
   * isolation hides from a workspace, since forgetting must reach those too.
   */
  everywhere(): Promise<Knowledge[]>;
  close(): Promise<void>;
}

export async function openPerson(shared: Shared, name: string): Promise<Person> {
  const global = userFolder(shared.storage, name);
  const knowledgeIn = (workspace: string, isolation = new Isolation(workspace)): Promise<Knowledge> =>
    new Knowledge({ global, workspace: userFolder(workspace, name) }, () => isolation.read()).followIsolation();
  const current = await shared.workspaces.current();
  const isolation = new Isolation(current);
  const knowledge = await knowledgeIn(current, isolation);
  const elsewhere = async (): Promise<Knowledge[]> =>
    Promise.all((await shared.workspaces.all()).slice(1).map((workspace) => knowledgeIn(workspace)));
  const privacyStore = new PrivacyStore(global);
  const conversation: Conversation = {
    ...shared,
    knowledge,
    telemetry: new Telemetry(new Journal(join(global, 'telemetry.jsonl'), telemetryRecordSchema), () =>
      shared.settings(),
    ),
    privacy: () => privacyStore.read(),
    souls: new SoulFiles(shared.storage, knowledge.folders.workspace, (file) => readProjectSetup(shared.project, file)),
    grounding: (session) => grounder.of(session),
  };
  const grounder = new Grounder(conversation);
  const warmer = new Warmer(conversation, () => shared.chats.windowMode);

  const background: Services = { ...conversation, expectedPrompt: (catalogue) => warmer.expectedPrompt(catalogue) };
  const worker = new Worker(background, {
    async onLearned(turn, outcomes, isFinal) {
      const receipts = await receiptsOf(conversation, turn.id, outcomes);
      shared.emit({ type: 'learned', session: turn.session, turn: turn.id, receipts, isFinal });
      shared.emit({ type: 'state' });
    },
    elsewhere,
    onProgress: () => shared.emit({ type: 'state' }),
    onBusy: (isBusy) => (isBusy ? warmer.pause() : void warmer.resume()),
    async activity() {
      const session = shared.chats.last?.session;
      return { turns: session ? (await knowledge.sessions.read(session)).turns : [], liveSessions: shared.chats.live };
    },
  });
  const stopWatching = watchFiles([...knowledge.paths, privacyStore.file.path, isolation.file.path], () =>
    shared.emit({ type: 'state' }),
  );
  // A saved soul holds from the next message either way. This has the model read it before that.
  const stopWatchingSoul = watchFiles([ownSoulPath(shared.storage)], () => void worker.wake());

  return {
    ...shared,
    ...conversation,
    name,
    privacyStore,
    isolation,
    worker,
    warmer,
    async everywhere() {
      const seen = [knowledge, ...(await elsewhere())];
      return [...seen, ...(await Promise.all(seen.map(hiddenFrom))).flat()];
    },
    close() {
      stopWatching();
      stopWatchingSoul();
      warmer.expect(undefined);
      shared.ollamas.close();
      return worker.stop();
    },
  };
}
