import type { VNode } from 'preact';
import { SCOPE_NAMES } from '../../base/scope-names';
import type { MemoryRow } from '../../protocol/views';
import { Button } from '../shared/buttons';
import { act } from './host';
import { Row } from './row';

export function RetiredRow({ row: { id, text, retiredBy, reason, scope } }: { row: MemoryRow }): VNode {
  return (
    <Row
      text={text}
      isFaint
      note={`Retired by: ${retiredBy}`}
      reason={`${reason} · ${SCOPE_NAMES[scope]}`}
      tools={
        <>
          <Button look="link" label="Restore" onClick={() => act({ type: 'restore', id })} />
          <Button look="icon" icon="trash" label="Forget" onClick={() => act({ type: 'forget', id })} />
        </>
      }
    />
  );
}
