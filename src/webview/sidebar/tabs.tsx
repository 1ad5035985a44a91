import type { ComponentChildren, VNode } from 'preact';
import { arrowTarget } from '../shared/buttons';

interface TabsProps {
  label: string;
  selected: string;
  onSelect: (name: string) => void;
  tabs: { name: string; title: ComponentChildren; panel: ComponentChildren }[];
}

/** The ARIA tabs pattern, where selection follows the focus. Hidden panels stay mounted, and so keep their drafts. */
export function Tabs({ label, selected, onSelect, tabs }: TabsProps): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = arrowTarget(event, [...(event.currentTarget as HTMLElement).querySelectorAll('button')]);
    target?.focus();
    target?.click();
  };
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map(({ name, title }) => (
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
            {title}
          </button>
        ))}
      </div>
      {tabs.map(({ name, panel }) => (
        <div
          key={name}
          class="tab-panel"
          role="tabpanel"
          id={`panel-${name}`}
          aria-labelledby={`tab-${name}`}
          tabIndex={0}
          hidden={name !== selected}
        >
          {panel}
        </div>
      ))}
    </>
  );
}
