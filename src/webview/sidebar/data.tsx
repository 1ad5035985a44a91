import type { VNode } from 'preact';
import { AGENT_TITLES } from '../../base/agents';
import { MCP_CALLERS, receivedBy, TOOL_CALLERS } from '../../base/assistants';
import type { SidebarView } from '../../protocol/views';
import type { SidebarRequest } from '../../protocol/webview-sidebar';
import { Button, Icon } from '../shared/buttons';
import { act, ask, runCommand } from './host';
import { reveal, Section } from './section';

type PaletteId = Extract<SidebarRequest, { type: 'palette' }>['id'];

export function Data({ view: { consents, connected, hasWorkspace, isIsolated } }: { view: SidebarView }): VNode {
  const palette = (id: PaletteId) => (): void => void ask({ type: 'palette', id });
  // Once Copilot Chat is connected, that connection says what the editor's MCP clients get.
  const inEditor = connected.includes('copilot') ? [TOOL_CALLERS] : [TOOL_CALLERS, MCP_CALLERS];
  const notAllowed = inEditor.filter((destination) => !consents.includes(destination));
  return (
    <Section title="Data">
      <p class="muted">
        {consents.length + connected.length === 0
          ? 'What Sunwell learned stays on this machine.'
          : 'What Sunwell learned may be sent to:'}
      </p>
      <ul class="stack" aria-label="Who receives it">
        {connected.map((agent) => (
          <li key={agent} class="line">
            <Icon name="cloud" />
            <p class="spacer">{AGENT_TITLES[agent]}</p>
            <Button look="link" label="Show" onClick={() => reveal('Agents')} />
          </li>
        ))}
        {[...consents, ...notAllowed].map((destination) => (
          <Destination key={destination} destination={destination} isAllowed={consents.includes(destination)} />
        ))}
      </ul>
      {hasWorkspace && <IsolationSwitch isIsolated={isIsolated} />}
      <div class="buttons">
        <Button label="Export" onClick={() => runCommand('/identity export')} />
        <Button label="Import" onClick={palette('import')} />
        <Button label="Erase…" onClick={() => runCommand('/erase')} />
      </div>
      <div class="buttons files small">
        <Button look="link" label="Edit the identity file" onClick={palette('editIdentity')} />
        <Button look="link" label="Edit SOUL.md" onClick={palette('editSoul')} />
        <Button look="link" label="Copy MCP configuration" onClick={palette('copyMcpConfiguration')} />
        <Button look="link" label="Set Ollama token" onClick={palette('setHostToken')} />
      </div>
    </Section>
  );
}

function Destination({ destination, isAllowed }: { destination: string; isAllowed: boolean }): VNode {
  const allow = (): void => void ask({ type: 'fix', fix: { kind: 'consent', label: 'Allow', destination } });
  return (
    <li aria-label={destination}>
      <div class="line">
        <Icon name={isAllowed ? 'cloud' : 'circle-slash'} />
        <p class="spacer">{destination}</p>
        <Button
          look="link"
          label={isAllowed ? 'Revoke' : 'Allow…'}
          onClick={isAllowed ? () => act({ type: 'revoke', destination }) : allow}
        />
      </div>
      <p class="small muted explanation">{isAllowed ? receivedBy(destination) : 'Receives nothing.'}</p>
    </li>
  );
}

/** It shows what is stored, so a click changes it only once the host has. */
function IsolationSwitch({ isIsolated }: { isIsolated: boolean }): VNode {
  const toggle = (event: Event): void => {
    event.preventDefault();
    runCommand(isIsolated ? '/isolate off' : '/isolate on');
  };
  return (
    <div class="isolation">
      <label class="line">
        <input type="checkbox" role="switch" checked={isIsolated} onClick={toggle} />
        Isolate this project
      </label>
      <p class="small muted explanation">It then uses nothing that holds everywhere, and adds nothing to that.</p>
    </div>
  );
}
