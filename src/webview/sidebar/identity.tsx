import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SidebarView } from '../../protocol/views';
import { IconButton, Toolbar } from '../shared/buttons';
import { ask } from './host';
import { ModeForm } from './mode-form';
import { ModeTabs } from './mode-tabs';
import { Section } from './section';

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
      <ModeTabs view={view} selected={selected} onSelect={setChosen} />
    </Section>
  );
}
