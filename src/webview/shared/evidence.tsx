import type { VNode } from 'preact';
import type { Scope } from '../../base/vocabulary';
import type { Grounds } from '../../protocol/grounds';
import { IconButton } from './buttons';

/** The words behind something that Sunwell believes: the user's own, after any of the assistant's that they accept. */
export function Quote({ quote, proposal, of }: Grounds & { of: string }): VNode {
  return (
    <>
      {proposal && (
        <p class="quote" dir="auto">
          The assistant proposed <q>{proposal}</q>
        </p>
      )}
      {/* A fact that was kept as written is its own quote. */}
      {quote && quote !== of && (
        <p class="quote" dir="auto">
          {proposal && 'You said '}
          <q>{quote}</q>
        </p>
      )}
    </>
  );
}

export function MoveButton({ from, onMove }: { from: Scope; onMove: (to: Scope) => unknown }): VNode {
  return from === 'global' ? (
    <IconButton icon="folder" label="Move to this project" onClick={() => onMove('workspace')} />
  ) : (
    <IconButton icon="globe" label="Move to everywhere" onClick={() => onMove('global')} />
  );
}
