import type { VNode } from 'preact';
import type { ModeStatus, SidebarView } from '../../protocol/views';
import { arrowTarget, Icon } from '../shared/buttons';
import { modeTitle } from '../shared/wording';
import { ModePanel } from './mode-panel';

interface TabsProps {
  view: SidebarView;
  selected: string;
  onSelect: (name: string) => void;
}

/** The ARIA tabs pattern, where selection follows the focus. Hidden panels stay mounted, and so keep their drafts. */
export function ModeTabs({ view, selected, onSelect }: TabsProps): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = arrowTarget(event, [...(event.currentTarget as HTMLElement).querySelectorAll('button')]);
    target?.focus();
    target?.click();
  };
  return (
    <>
      <div class="tabs" role="tablist" aria-label="Modes" onKeyDown={onKeyDown}>
        {view.modes.map(({ name }) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={`tab-${name}`}
            aria-selected={name === selected}
            aria-controls={`panel-${name}`}
            tabIndex={name === selected ? 0 : -1}
            onClick={() => onSelect(name)}
          >
            {modeTitle(name)}
            {name === view.mode.name && <ModeMark {...view.mode} />}
          </button>
        ))}
      </div>
      {view.modes.map((mode) => (
        <div
          key={mode.name}
          class="stack tab-panel"
          role="tabpanel"
          id={`panel-${mode.name}`}
          aria-labelledby={`tab-${mode.name}`}
          tabIndex={0}
          hidden={mode.name !== selected}
        >
          <ModePanel mode={mode} view={view} />
        </div>
      ))}
    </>
  );
}

function ModeMark({ isLocked }: ModeStatus): VNode {
  const state = isLocked ? 'locked' : 'in use';
  return (
    <span class="mode-mark" title={`This mode is ${state}`}>
      <Icon name={isLocked ? 'lock-small' : 'circle-small-filled'} />
      <span class="screen-reader-only">({state})</span>
    </span>
  );
}
