import type { VNode } from 'preact';
import type { SidebarView } from '../../protocol/views';
import { Button, Icon } from '../shared/buttons';
import { Notice } from '../shared/notice';
import { Picker } from '../shared/picker';
import { HEALTH_ICONS } from '../shared/wording';
import { act, ask, runCommand, switchTo } from './host';

export function Header({ health, users }: Pick<SidebarView, 'health' | 'users'>): VNode {
  const isPaused = health.state === 'paused';
  return (
    <header class="stack header">
      <div class={`line health-${health.state}`}>
        <Icon name={HEALTH_ICONS[health.state]} />
        <p class="spacer" role="status">
          {health.summary}
        </p>
        <Button
          look="link"
          label={isPaused ? 'Resume' : 'Pause'}
          onClick={() => switchTo(isPaused ? '/identity resume' : '/identity pause')}
        />
      </div>
      {health.problems.map(({ message, fix }) => (
        <Notice key={message} severity="warning" message={message}>
          {fix && <Button look="primary" label={fix.label} onClick={() => ask({ type: 'fix', fix })} />}
        </Notice>
      ))}
      <div class="line user">
        <Picker
          label="User"
          icon="account"
          value={users.active}
          options={[...users.all.map((name) => ({ value: name, label: name })), { value: '', label: 'Add a user…' }]}
          onPick={(name) => (name ? void act({ type: 'switch-user', text: name }) : runCommand('/user --new'))}
        />
      </div>
    </header>
  );
}
