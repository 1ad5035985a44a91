import type { ComponentChildren, VNode } from 'preact';
import type { Scope } from '../../base/vocabulary';
import { Icon, IconButton, Toolbar } from '../shared/buttons';
import { MoveButton, Quote } from '../shared/evidence';
import { act } from './host';

interface RowProps {
  text: string;
  /** Beside the text. */
  aside?: ComponentChildren;
  isPinned?: boolean;
  quote?: string;
  /** A line of its own under the text. */
  note?: string;
  /** Over or dormant, and so shown faintly. */
  isFaint?: boolean;
  reason: string;
  tools: ComponentChildren;
  children?: ComponentChildren;
}

/** One thing that Sunwell believes: what, in whose words, since when, and what can be done about it. */
export function Row({ text, aside, isPinned, quote = '', note, isFaint, reason, tools, children }: RowProps): VNode {
  return (
    <li class="row" tabIndex={-1}>
      <div class="row-title">
        <p class={isFaint ? 'row-text muted' : 'row-text'} dir="auto">
          {text}
        </p>
        {isPinned && <Icon name="pinned" />}
        {aside}
      </div>
      <Quote quote={quote} of={text} />
      {note && (
        <p class="small" dir="auto">
          {note}
        </p>
      )}
      <div class="row-footer">
        <p class="spacer small muted">{reason}</p>
        <Toolbar label={text}>{tools}</Toolbar>
      </div>
      {children}
    </li>
  );
}

interface KeptItem {
  id: string;
  scope: Scope;
  isPinned: boolean;
}

export function PinAndMove({ item: { id, scope, isPinned }, canMove }: { item: KeptItem; canMove: boolean }): VNode {
  return (
    <>
      <IconButton
        icon={isPinned ? 'pinned' : 'pin'}
        label="Pin"
        isPressed={isPinned}
        onClick={() => act({ type: 'pin', id, pinned: !isPinned })}
      />
      {canMove && <MoveButton from={scope} onMove={(to) => act({ type: 'move', id, scope: to })} />}
    </>
  );
}
