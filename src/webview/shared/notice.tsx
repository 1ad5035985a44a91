import type { ComponentChildren, VNode } from 'preact';
import { Icon } from './buttons';

interface NoticeProps {
  severity: 'error' | 'warning';
  message: string;
  /** The button that deals with it. */
  children?: ComponentChildren;
}

export function Notice({ severity, message, children }: NoticeProps): VNode {
  return (
    <div class={`notice ${severity}`}>
      <Icon name={severity} />
      <div>
        <p role={severity === 'error' ? 'alert' : 'status'}>{message}</p>
        {children}
      </div>
    </div>
  );
}
