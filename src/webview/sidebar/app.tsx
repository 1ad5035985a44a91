import { Fragment, type VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Problem } from '../../base/problem';
import type { SidebarView } from '../../protocol/views';
import { Notice } from '../shared/notice';
import { Agenda } from './agenda';
import { Agents } from './agents';
import { Archive } from './archive';
import { Changes } from './changes';
import { Data } from './data';
import { Habits } from './habits';
import { Header } from './header';
import { ask, listen } from './host';
import { Identity } from './identity';
import { Inbox } from './inbox';
import { Memories } from './memories';
import { Persona } from './persona';
import { RecheckOffer } from './recheck';

export function App(): VNode {
  const [view, setView] = useState<SidebarView>();
  const [problem, setProblem] = useState<Problem>();

  useLayoutEffect(() => {
    const unsubscribe = listen((update) => update.type === 'view' && setView(update.view));
    void ask({ type: 'ready' }).then(setProblem);
    return unsubscribe;
  }, []);

  if (!view) {
    return (
      <main class="stack header">
        {problem ? <Notice severity="error" message={problem.message} /> : <p class="muted">Loading…</p>}
      </main>
    );
  }
  return (
    <main class="sidebar" tabIndex={-1}>
      <h1 class="screen-reader-only">What Sunwell knows</h1>
      <Header health={view.health} users={view.users} />
      {/* The key closes one user's drafts and search when another takes over. */}
      <Fragment key={view.users.active}>
        {view.offersRecheck && <RecheckOffer />}
        <Agents given={view.given} />
        <Inbox suggestions={view.inbox} />
        <Habits />
        <Identity view={view} />
        <Memories hasWorkspace={view.hasWorkspace && !view.isIsolated} />
        <Archive />
        <Agenda goals={view.agenda} />
        <Changes versions={view.versions} />
        <Persona persona={view.persona} />
        <Data view={view} />
      </Fragment>
    </main>
  );
}
