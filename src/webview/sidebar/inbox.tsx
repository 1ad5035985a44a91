import type { VNode } from 'preact';
import { SCOPE_NAMES } from '../../base/scope-names';
import type { SuggestionRow } from '../../protocol/views';
import { Button } from '../shared/buttons';
import { act } from './host';
import { Row } from './row';
import { Section } from './section';

/** Takes no room unless something waits. */
export function Inbox({ suggestions }: { suggestions: SuggestionRow[] }): VNode | null {
  if (suggestions.length === 0) return null;
  return (
    <Section title="Inbox" count={suggestions.length}>
      {suggestions.some(({ kind }) => kind !== 'replacement') && <p class="small muted">Not used until you accept.</p>}
      <ul class="rows inbox">
        {suggestions.map(({ id, kind, text, quote, proposal, scope, proposedBy }) => (
          <Row
            key={id}
            text={text}
            quote={quote}
            proposal={proposal}
            reason={
              kind === 'replacement'
                ? 'both hold until you answer'
                : `${proposedBy ? `from “${proposedBy}”` : kind} · ${SCOPE_NAMES[scope]}`
            }
            tools={
              <>
                <Button
                  look="link"
                  label={kind === 'replacement' ? 'Replace' : 'Accept'}
                  onClick={() => act({ type: 'accept', id })}
                />
                <Button
                  look="link"
                  label={kind === 'replacement' ? 'Keep both' : 'Dismiss'}
                  onClick={() => act({ type: 'dismiss', id })}
                />
              </>
            }
          />
        ))}
      </ul>
    </Section>
  );
}
