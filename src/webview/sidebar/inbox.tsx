import type { VNode } from 'preact';
import { SCOPE_NAMES } from '../../base/scope-names';
import type { SuggestionRow } from '../../protocol/views';
import { Button } from '../shared/buttons';
import { act } from './host';
import { Row } from './row';
import { Section } from './section';

interface Question {
  reason: string;
  yes: string;
  no: string;
  refusal: 'dismiss' | 'forget';
}

/** What is in force while it waits for an answer. */
const QUESTIONS: Partial<Record<SuggestionRow['kind'], Question>> = {
  replacement: { reason: 'both hold until you answer', yes: 'Replace', no: 'Keep both', refusal: 'dismiss' },
  doubted: { reason: 'would not be saved today', yes: 'Keep', no: 'Forget', refusal: 'forget' },
};

/** Takes no room unless something waits. */
export function Inbox({ suggestions }: { suggestions: SuggestionRow[] }): VNode | null {
  if (suggestions.length === 0) return null;
  return (
    <Section title="Inbox" count={suggestions.length}>
      {suggestions.some(({ kind }) => !QUESTIONS[kind]) && <p class="small muted">Not used until you accept.</p>}
      <ul class="rows inbox">
        {suggestions.map((row) => (
          <Suggestion key={row.id} row={row} />
        ))}
      </ul>
    </Section>
  );
}

function Suggestion({ row: { id, kind, text, quote, proposal, scope, proposedBy } }: { row: SuggestionRow }): VNode {
  const { reason, yes, no, refusal } = QUESTIONS[kind] ?? {
    reason: `${proposedBy ? `from “${proposedBy}”` : kind} · ${SCOPE_NAMES[scope]}`,
    yes: 'Accept',
    no: 'Dismiss',
    refusal: 'dismiss',
  };
  return (
    <Row
      text={text}
      quote={quote}
      proposal={proposal}
      reason={reason}
      tools={
        <>
          <Button look="link" label={yes} onClick={() => act({ type: 'accept', id })} />
          <Button look="link" label={no} onClick={() => act({ type: refusal, id })} />
        </>
      }
    />
  );
}
