import type { VNode } from 'preact';
import { dayOf, type Passage } from '../../protocol/passages';
import { Button } from './buttons';

/** The user's own words, under the assistant's that they answer. */
export function PassageText({ passage: { text, proposal } }: { passage: Passage }): VNode {
  return (
    <>
      {proposal && (
        <p class="small muted" dir="auto">
          The assistant: <q>{proposal}</q>
        </p>
      )}
      <p class="row-text" dir="auto">
        {text}
      </p>
    </>
  );
}

export function PassageOrigin({ passage, onOpen }: { passage: Passage; onOpen: () => unknown }): VNode {
  return (
    <p class="spacer small muted">
      <time dateTime={passage.time}>{dayOf(passage)}</time> · {passage.source} ·{' '}
      <Button look="link" label="Open chat" onClick={onOpen} />
    </p>
  );
}
