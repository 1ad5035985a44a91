import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Problem } from '../../base/problem';
import type { Action } from '../../protocol/actions';
import { whoSaidWhat } from '../../protocol/grounds';
import type { ShownReceipt } from '../../protocol/webview-chat';
import { Button, Icon, IconButton, Toolbar } from '../shared/buttons';
import type { Outcome } from '../shared/channel';
import { MoveButton } from '../shared/evidence';
import { TextForm } from '../shared/form';
import { Notice } from '../shared/notice';
import { ask } from './host';

interface ReceiptProps {
  entryKey: number;
  receipt: ShownReceipt;
  hasWorkspace: boolean;
}

export function ReceiptRow({ entryKey, receipt, hasWorkspace }: ReceiptProps): VNode {
  const act = (action: Action): Outcome => ask({ type: 'act', key: entryKey, action });
  const { id, turn, outcome, closedAs } = receipt;
  const [isEditing, setEditing] = useState(false);
  const [problem, setProblem] = useState<Problem>();
  const press = async (action: Action): Promise<void> => setProblem(await act(action));
  const isKept = outcome === 'saved' || outcome === 'strengthened';
  const isQuiet = receipt.kind === 'inferred' || closedAs;

  return (
    <li class={isQuiet ? 'receipt quiet' : 'receipt'} tabIndex={-1}>
      <div class="receipt-line">
        <Icon name={iconOf(receipt)} />
        <p title={whoSaidWhat(receipt).join('\n')}>
          {closedAs ? <s>{receipt.summary}</s> : receipt.summary}
          {closedAs && ` ${closedAs}`}
        </p>
        {!closedAs && (
          <Toolbar label={receipt.text}>
            {outcome === 'suggested' ? (
              <>
                <Button look="link" label="Accept" onClick={() => press({ type: 'accept', id })} />
                <Button look="link" label="Dismiss" onClick={() => press({ type: 'dismiss', id })} />
              </>
            ) : (
              <IconButton icon="discard" label="Undo" onClick={() => press({ type: 'undo', id, turn })} />
            )}
            {isKept && receipt.isEditable && <IconButton icon="edit" label="Edit" onClick={() => setEditing(true)} />}
            {isKept && hasWorkspace && (
              <MoveButton from={receipt.scope} onMove={(scope) => press({ type: 'move', id, scope })} />
            )}
          </Toolbar>
        )}
      </div>
      {isEditing && (
        <TextForm
          label="What to remember"
          text={receipt.text}
          onSubmit={(text) => act({ type: 'edit', id, text })}
          onClose={() => setEditing(false)}
        />
      )}
      {problem && <Notice severity="error" message={problem.message} />}
    </li>
  );
}

function iconOf({ kind, outcome }: ShownReceipt): string {
  if (outcome === 'suggested') return 'question';
  if (outcome === 'retired') return 'archive';
  return { fact: 'bookmark', wish: 'settings', inferred: 'eye', goal: 'target', identity: 'settings' }[kind];
}
