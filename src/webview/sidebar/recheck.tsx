import type { VNode } from 'preact';
import { Button } from '../shared/buttons';
import { Notice } from '../shared/notice';
import { runCommand, switchTo } from './host';

export function RecheckOffer(): VNode {
  return (
    <div class="header">
      <Notice
        severity="warning"
        message="An earlier version may have saved remarks that were only about the task at hand. Sunwell can list them in the inbox, and removes none unasked."
      >
        <div class="line">
          <Button look="primary" label="Check Memories" onClick={() => runCommand('/memories --recheck')} />
          <Button look="link" label="No thanks" onClick={() => switchTo('/memories --no-recheck')} />
        </div>
      </Notice>
    </div>
  );
}
