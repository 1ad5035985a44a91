import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ModeStatus, SidebarView } from '../../protocol/views';
import { Icon, IconButton, Toolbar } from '../shared/buttons';
import { modeTitle } from '../shared/wording';
import { ask } from './host';
import { ModeForm } from './mode-form';
import { ModePanel } from './mode-panel';
import { Section } from './section';
import { Tabs } from './tabs';

export function Identity({ view }: { view: SidebarView }): VNode {
  const [chosen, setChosen] = useState(view.mode.name);
  const [isAdding, setAdding] = useState(false);
  const selected = view.modes.some(({ name }) => name === chosen) ? chosen : 'general';

  // Shows a mode that was just added from here.
  const known = useRef(view.modes);
  useLayoutEffect(() => {
    const added = view.modes.find(({ name }) => !known.current.some((mode) => mode.name === name));
    if (added && isAdding) setChosen(added.name);
    known.current = view.modes;
  }, [view.modes]);

  const tools = (
    <Toolbar label="Identity">
      <IconButton icon="add" label="Add a mode" onClick={() => setAdding(true)} />
      <IconButton
        icon="refresh"
        label="Refresh"
        onClick={() => ask({ type: 'command', command: '/identity refresh' })}
      />
    </Toolbar>
  );
  return (
    <Section title="How I answer you" tools={tools}>
      {isAdding && <ModeForm onClose={() => setAdding(false)} />}
      <Tabs
        label="Modes"
        selected={selected}
        onSelect={setChosen}
        tabs={view.modes.map((mode) => ({
          name: mode.name,
          title: <TabTitle name={mode.name} status={view.mode} />,
          panel: <ModePanel mode={mode} view={view} />,
        }))}
      />
    </Section>
  );
}

function TabTitle({ name, status }: { name: string; status: ModeStatus }): VNode {
  const state = status.isLocked ? 'locked' : 'in use';
  return (
    <>
      {modeTitle(name)}
      {name === status.name && (
        <span class="mode-mark" title={`This mode is ${state}`}>
          <Icon name={status.isLocked ? 'lock-small' : 'circle-small-filled'} />
          <span class="screen-reader-only">({state})</span>
        </span>
      )}
    </>
  );
}
