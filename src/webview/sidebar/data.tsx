import type { VNode } from 'preact';
import { Button, Icon } from '../shared/buttons';
import { act, ask, runCommand } from './host';
import { Section } from './section';

export function Data({ consents }: { consents: string[] }): VNode {
  const palette = (id: 'import' | 'editIdentity' | 'editSoul') => (): void => void ask({ type: 'palette', id });
  return (
    <Section title="Data">
      <p class="muted">
        {consents.length === 0 ? 'What Sunwell learned stays on this machine.' : 'What Sunwell learned may be sent to:'}
      </p>
      {consents.length > 0 && (
        <ul class="consents" aria-label="Who receives it">
          {consents.map((destination) => (
            <li key={destination} class="line">
              <Icon name="cloud" />
              <p class="spacer">{destination}</p>
              <Button look="link" label="Revoke" onClick={() => act({ type: 'revoke', destination })} />
            </li>
          ))}
        </ul>
      )}
      <div class="buttons">
        <Button label="Export" onClick={() => runCommand('/identity export')} />
        <Button label="Import" onClick={palette('import')} />
        <Button label="Erase…" onClick={() => runCommand('/erase')} />
      </div>
      <div class="buttons files small">
        <Button look="link" label="Edit the identity file" onClick={palette('editIdentity')} />
        <Button look="link" label="Edit SOUL.md" onClick={palette('editSoul')} />
      </div>
    </Section>
  );
}
