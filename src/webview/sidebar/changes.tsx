import type { VNode } from 'preact';
import type { VersionRow } from '../../protocol/views';
import { IconButton, Toolbar } from '../shared/buttons';
import { runCommand } from './host';
import { Row, Rows } from './row';
import { Section } from './section';

const RECENT = 3;
const RATINGS = [1, 2, 3, 4, 5];

export function Changes({ versions }: { versions: VersionRow[] }): VNode {
  if (versions.length === 0) {
    return (
      <Section title="Changes">
        <p class="muted">Each change to how I answer you is listed here, and you can go back to any of them.</p>
      </Section>
    );
  }
  return (
    <Section title="Changes">
      <Rows label="Versions" first={RECENT}>
        {versions.map(({ id, title, delta, isCurrent }) => (
          <Row
            key={id}
            text={delta}
            aside={isCurrent && <span class="badge">current</span>}
            reason={title}
            tools={
              <>
                <IconButton icon="diff" label="Diff" onClick={() => runCommand(`/identity history ${id}`)} />
                {!isCurrent && (
                  <IconButton icon="history" label="Restore" onClick={() => runCommand(`/identity restore ${id}`)} />
                )}
              </>
            }
          />
        ))}
      </Rows>
      <div class="line row-footer rating">
        <p class="spacer small muted">Does it fit?</p>
        <Toolbar label="Rate">
          {RATINGS.map((rating) => (
            <IconButton
              key={rating}
              icon="star-empty"
              label={`Rate ${rating} of 5`}
              onClick={() => runCommand(`/identity rate ${rating}`)}
            />
          ))}
        </Toolbar>
      </div>
    </Section>
  );
}
