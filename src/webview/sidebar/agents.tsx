import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { count } from '../../base/text';
import type { GivenRow } from '../../protocol/given';
import type { AgentsView, Intake } from '../../protocol/webview-agents';
import { Button, Icon } from '../shared/buttons';
import { Notice } from '../shared/notice';
import { AgentPreview } from './agent-preview';
import './agents.css';
import { Given } from './given';
import { ask, askAgents, listen } from './host';
import { reveal, Section } from './section';

/** Absent on a machine with no agent. */
export function Agents({ given }: { given: readonly GivenRow[] }): VNode | null {
  const [view, setView] = useState<AgentsView>();
  const [intake, setIntake] = useState<Intake>();
  useLayoutEffect(() => {
    const unsubscribe = listen((update) => {
      if (update.type === 'agents') setView(update.view);
      if (update.type === 'intake') setIntake(update.intake);
    });
    void askAgents({ step: 'watch' });
    return unsubscribe;
  }, []);
  const { agents = [], previews = [] } = view ?? {};
  const hasPreviews = previews.length > 0;
  useEffect(() => void (hasPreviews && reveal('Agents')), [hasPreviews]);

  if (agents.length + given.length === 0) return null;
  const connected = agents.filter(({ isConnected }) => isConnected);
  const needsAttention = agents.some(({ faults }) => faults.length > 0);
  return (
    <Section title="Agents" count={connected.length} badge={needsAttention ? 'needs you' : undefined}>
      {intake && connected.length > 0 && <IntakeStatus intake={intake} />}
      <ul class="stack" aria-label="Agents">
        {agents.map((row) => {
          const preview = previews.find(({ agent }) => agent === row.agent);
          return (
            <li key={row.agent} class="stack agent" aria-label={row.title}>
              {preview ? <AgentPreview preview={preview} /> : <AgentStatus row={row} />}
            </li>
          );
        })}
      </ul>
      <Given rows={given} />
      {connected.length < agents.length && !hasPreviews && (
        <div class="stack">
          {connected.length === 0 && (
            <p class="small muted">Sunwell can find what you keep telling them, and tell them for you.</p>
          )}
          <div class="buttons">
            <Button
              look={connected.length === 0 ? 'primary' : 'secondary'}
              label="Connect…"
              icon="plug"
              onClick={() => askAgents({ step: 'preview' })}
            />
          </div>
        </div>
      )}
    </Section>
  );
}

function AgentStatus({ row }: { row: AgentsView['agents'][number] }): VNode {
  const { agent, title, isConnected, chats, faults, flaws } = row;
  const preview = (): Promise<unknown> => askAgents({ step: 'preview', agent });
  return (
    <>
      <div class="line">
        <Icon name={isConnected ? 'pass' : 'circle-large'} />
        <p class="spacer">{title}</p>
        <p class="small muted">
          {!isConnected ? 'not connected' : chats === undefined ? 'connected' : `${count(chats, 'chat')} read`}
        </p>
      </div>
      {isConnected && (
        <div class="buttons files small explanation">
          <Button look="link" label="Change…" onClick={preview} />
          <Button look="link" label="Disconnect" onClick={() => askAgents({ step: 'disconnect', agent })} />
        </div>
      )}
      {faults.map(({ kind, message }) => (
        <Notice key={message} severity="warning" message={message}>
          {kind === 'not-installed' && <Button look="primary" label="Repair…" onClick={preview} />}
        </Notice>
      ))}
      {flaws.map((message) => (
        <p key={message} class="small muted explanation">
          {message}
        </p>
      ))}
    </>
  );
}

function IntakeStatus({ intake }: { intake: Intake }): VNode {
  const showHabits = (): void => reveal('Habits');
  switch (intake.step) {
    case 'reading':
    case 'learning': {
      const { step, done, total } = intake;
      const label =
        step === 'reading'
          ? 'Reading your chats'
          : `Learning from ${count(total - done, 'more message')}, newest first`;
      return (
        <div class="stack intake">
          <div class="line">
            <p class="spacer">{label}</p>
            <Button label="Stop" onClick={() => askAgents({ step: 'stop' })} />
          </div>
          <progress aria-label={label} max={total || undefined} value={total ? done : undefined} />
          {step === 'learning' && <Button look="link" label="Show the habits so far" onClick={showHabits} />}
        </div>
      );
    }
    case 'waiting': {
      const { message, fix } = intake.problem;
      const mend = async (): Promise<unknown> => (
        fix && (await ask({ type: 'fix', fix })),
        askAgents({ step: 'go-on' })
      );
      return (
        <Notice severity="warning" message={`Learning from your chats waits. ${message}`}>
          <Button look="primary" label={fix?.label ?? 'Try Again'} onClick={mend} />
        </Notice>
      );
    }
    case 'stopped':
      return (
        <div class="line intake">
          <p class="spacer" role="status">
            Stopped. What was learned stays.
          </p>
          <Button label="Go On" onClick={() => askAgents({ step: 'go-on' })} />
        </div>
      );
    case 'done':
      return (
        <div class="line intake">
          <p class="spacer" role="status">
            Your chats are read.
          </p>
          <Button look="primary" label="Show Habits" onClick={showHabits} />
        </div>
      );
  }
}
