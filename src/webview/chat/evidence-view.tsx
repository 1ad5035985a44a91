import type { VNode } from 'preact';
import type { Destination } from '../../base/chat';
import type { Evidence } from '../../protocol/evidence';
import { Icon } from '../shared/buttons';
import { Quote } from '../shared/evidence';

/** "Used 3 memories · brief", which opens onto the quotes and the exact prompt. */
export function EvidenceView({ evidence: { summary, recalled, messages, model } }: { evidence: Evidence }): VNode {
  return (
    <details>
      <summary>
        <Icon name="chevron-right" />
        {summary || 'Prompt'}
      </summary>
      <div class="evidence">
        {recalled.length > 0 && (
          <>
            <h3>Memories</h3>
            <ul class="recalled">
              {recalled.map(({ id, text, quote }) => (
                <li key={id}>
                  <p dir="auto">{text}</p>
                  <Quote quote={quote} of={text} />
                </li>
              ))}
            </ul>
          </>
        )}
        <h3>Exactly what {model} was sent</h3>
        <dl class="sent">
          {messages.map(({ role, content }, index) => (
            <div key={index}>
              <dt>{role}</dt>
              <dd dir="auto">{content}</dd>
            </div>
          ))}
        </dl>
      </div>
    </details>
  );
}

export function DestinationBadge({ destination: { id, isLocal } }: { destination: Destination }): VNode {
  return (
    <span class={isLocal ? 'badge' : 'badge hosted'} title={isLocal ? 'Runs on this machine' : `Sent to ${id}`}>
      <Icon name={isLocal ? 'vm' : 'cloud'} />
      {isLocal ? 'local' : 'hosted'}
    </span>
  );
}
