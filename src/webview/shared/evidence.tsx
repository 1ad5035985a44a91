import type { VNode } from 'preact';
import type { Scope } from '../../base/vocabulary';
import { IconButton } from './buttons';

/** The user's own words, behind something that Sunwell believes. */
export function Quote({ quote, of }: { quote: string; of: string }): VNode | null {
  // A fact that was kept as written is its own quote.
  if (!quote || quote === of) return null;
  return (
    <p class="quote" dir="auto">
      <q>{quote}</q>
    </p>
  );
}

export function MoveButton({ from, onMove }: { from: Scope; onMove: (to: Scope) => unknown }): VNode {
  return from === 'global' ? (
    <IconButton icon="folder" label="Move to this project" onClick={() => onMove('workspace')} />
  ) : (
    <IconButton icon="globe" label="Move to everywhere" onClick={() => onMove('global')} />
  );
}
