import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { Icon } from '../shared/buttons';
import { editor } from '../shared/channel';

interface SectionProps {
  title: string;
  count?: number;
  /** Buttons beside the title, while it is open. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

const collapsed = new Set((editor.getState() as { collapsed: string[] } | undefined)?.collapsed);

/** Stays as the user left it, across reloads. Closed, it keeps its drafts. */
export function Section({ title, count, tools, children }: SectionProps): VNode {
  const [isOpen, setOpen] = useState(!collapsed.has(title));
  const id = useId();
  const toggle = (): void => {
    if (isOpen) collapsed.add(title);
    else collapsed.delete(title);
    editor.setState({ collapsed: [...collapsed] });
    setOpen(!isOpen);
  };
  return (
    <section class="section" aria-label={title}>
      <div class="section-header">
        <h2>
          <button type="button" aria-expanded={isOpen} aria-controls={id} onClick={toggle}>
            <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
            {title} {count ? <span class="count">{count.toLocaleString('en')}</span> : null}
          </button>
        </h2>
        {isOpen && tools}
      </div>
      <div id={id} class="section-body" tabIndex={-1} hidden={!isOpen}>
        {children}
      </div>
    </section>
  );
}
