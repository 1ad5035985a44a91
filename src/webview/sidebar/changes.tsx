import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { VersionRow } from '../../protocol/views';
import { Button, IconButton, Toolbar } from '../shared/buttons';
import { runCommand } from './host';
import { Row } from './row';
import { Section } from './section';

const RECENT = 3;
const RATINGS = [1, 2, 3, 4, 5];

export function Changes({ versions }: { versions: VersionRow[] }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  if (versions.length === 0) {
    return (
      <Section title="Changes">
        <p class="muted">Each change to how I answer you is listed here, and you can go back to any of them.</p>
      </Section>
    );
  }
  return (
    <Section title="Changes">
      <ul class="rows" aria-label="Versions">
        {(showsAll ? versions : versions.slice(0, RECENT)).map(({ id, title, delta, isCurrent }) => (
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
      </ul>
      {versions.length > RECENT && (
        <div class="small">
          <Button
            look="link"
            label={showsAll ? 'Show fewer' : `Show all ${versions.length}`}
            onClick={() => setShowsAll(!showsAll)}
          />
        </div>
      )}
      <div class="row-footer rating">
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
