import { messageOf } from '../base/problem';
import { watchFiles } from '../storage/files';
import { finishForgetting } from './forgetting';
import { openPerson, type Person, type Shared } from './person';

/** Follows which user is active and which memory the project is linked to, in whichever window that changed. */
export class ActiveUser {
  private current?: { name: string; workspace: string; person: Promise<Person> };
  private stopWatching?: () => void;

  constructor(private readonly shared: Shared) {}

  async person(): Promise<Person> {
    const { users, chats, workspaces } = this.shared;
    const [{ active }, workspace] = await Promise.all([users.file.read(), workspaces.current()]);
    if (this.current?.name === active && this.current.workspace === workspace) return this.current.person;
    if (this.current) chats.resetModes();
    const closing = this.closePerson();
    const opening = { name: active, workspace, person: closing.then(() => openPerson(this.shared, active)) };
    this.current = opening;
    this.stopWatching ??= watchFiles([users.file.path], () => this.shared.emit({ type: 'state' }));
    // A file that the user then repairs must get a second chance.
    opening.person.catch(() => this.current === opening && (this.current = undefined));
    return opening.person;
  }

  /** The user, with any forgetting that a crash interrupted finished. */
  async ready(): Promise<Person> {
    const person = await this.person();
    await finishForgetting(person).catch((error: unknown) =>
      person.log(`Forgetting is not finished: ${messageOf(error)}`),
    );
    return person;
  }

  async close(): Promise<void> {
    this.stopWatching?.();
    await this.closePerson();
  }

  private async closePerson(): Promise<void> {
    const person = await this.current?.person.catch(() => undefined);
    await person?.close();
  }
}
