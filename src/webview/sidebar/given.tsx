import type { VNode } from 'preact';
import { AGENT_TITLES } from '../../base/agents';
import { capitalise } from '../../base/text';
import type { GivenRow, GivingRow } from '../../protocol/given';
import { Button } from '../shared/buttons';
import './given.css';
import { ask } from './host';

const OCCASIONS: Record<GivingRow['occasion'], string> = {
  start: 'at the start of a chat',
  prompt: 'with a prompt',
  tool: 'when it asked',
};

/** What each agent was last given in this project. */
export function Given({ rows }: { rows: readonly GivenRow[] }): VNode {
  return (
    <>
      {rows.map(({ agent, givings }) => (
        <details key={agent} class="given">
          <summary>
            Given to {AGENT_TITLES[agent]} <span class="small muted">{givings[0]?.when}</span>
          </summary>
          <ol class="stack" aria-label={`Given to ${AGENT_TITLES[agent]}`}>
            {givings.map((giving, index) => (
              <Giving key={index} {...giving} />
            ))}
          </ol>
        </details>
      ))}
    </>
  );
}

function Giving({ when, occasion, items }: GivingRow): VNode {
  return (
    <li>
      <p class="small muted">
        {capitalise(when)}, {OCCASIONS[occasion]}
      </p>
      <ul>
        {items.map(({ text, chat }, index) => (
          <li key={index}>
            {chat ? <Button look="link" label={text} onClick={() => ask({ type: 'open-chat', chat })} /> : text}
          </li>
        ))}
      </ul>
    </li>
  );
}
