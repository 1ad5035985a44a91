import type { Sunwell } from '../app/api';

interface Opened {
  roots: readonly string[];
  sunwell: Sunwell;
  underWay: Set<Promise<unknown>>;
}

/** The Sunwell of the project that an MCP client has open. A call ends in the project in which it began. */
export class ClientProject {
  private latest: Promise<Opened>;
  private isStale = true;
  private readonly closing: Promise<void>[] = [];

  /** `first` is for the folder in which the server was started. */
  constructor(
    first: Sunwell,
    private readonly open: (roots: readonly string[]) => Promise<Sunwell>,
    private readonly listRoots: () => Promise<string[]>,
  ) {
    this.latest = Promise.resolve({ roots: [], sunwell: first, underWay: new Set() });
  }

  rootsChanged(): void {
    this.isStale = true;
  }

  /** Rejects if the client does not tell its roots, since the last known project may be another than it is in now. */
  async use<T>(work: (sunwell: Sunwell) => Promise<T>): Promise<T> {
    const earlier = this.latest;
    const following = earlier.then((opened) => this.follow(opened));
    this.latest = following.catch(() => ((this.isStale = true), earlier));
    const { sunwell, underWay } = await following;
    const result = work(sunwell);
    underWay.add(result);
    return result.finally(() => underWay.delete(result));
  }

  async close(): Promise<void> {
    await Promise.all([closeWhenIdle(await this.latest), ...this.closing]);
  }

  private async follow(opened: Opened): Promise<Opened> {
    if (!this.isStale) return opened;
    this.isStale = false;
    const roots = await this.listRoots();
    if (roots.join(' ') === opened.roots.join(' ')) return opened;
    const sunwell = await this.open(roots);
    this.closing.push(closeWhenIdle(opened));
    return { roots, sunwell, underWay: new Set() };
  }
}

async function closeWhenIdle({ sunwell, underWay }: Opened): Promise<void> {
  await Promise.allSettled(underWay);
  await sunwell.dispose();
}
