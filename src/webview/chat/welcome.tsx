import type { VNode } from 'preact';
import { Icon } from '../shared/buttons';

/** Each is only the start of a message: an example that was sent as it stands would become a false memory. */
const STARTERS = [
  { icon: 'bookmark', label: 'Tell it about yourself', draft: 'I work on ' },
  { icon: 'settings', label: 'Say how to answer you', draft: 'From now on, ' },
  { icon: 'checklist', label: 'Have code reviewed', draft: '/review ' },
  { icon: 'lightbulb', label: 'Brainstorm', draft: '/brainstorm ' },
];

export function Welcome({ onDraft }: { onDraft: (text: string) => void }): VNode {
  return (
    <section class="welcome">
      <h2>Say it once</h2>
      <p class="muted">
        Sunwell learns who you are and how you like to be answered, and knows it in the next chat. You get a receipt for
        all that it keeps, and can undo it.
      </p>
      <ul class="starters">
        {STARTERS.map(({ icon, label, draft }) => (
          <li key={label}>
            <button type="button" class="line" onClick={() => onDraft(draft)}>
              <Icon name={icon} />
              {label}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
