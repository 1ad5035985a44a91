import type { VNode } from 'preact';
import type { PersonaView } from '../../protocol/views';

const SERIES = [
  { key: 'coherence', label: 'Coherent' },
  { key: 'ownVoice', label: 'Own voice' },
] as const;

/** One point for each chat, from 0 to 100%. The lines differ in their dashes too, for themes with few colours. */
export function TrendChart({ chats, trend }: Pick<PersonaView, 'chats' | 'trend'>): VNode | null {
  if (chats.length < 2) return null;
  const percentages = (key: (typeof SERIES)[number]['key']): number[] =>
    chats.map((chat) => Math.round(chat[key] * 100));
  const description = SERIES.map(({ key, label }) => `${label}, in percent: ${percentages(key).join(', ')}.`).join(' ');
  return (
    <figure class="trend">
      <svg
        viewBox="0 -6 100 112"
        preserveAspectRatio="none"
        role="img"
        aria-label={`From the chat ${chats[0]?.day} on. ${description}`}
      >
        <path class="scale" d="M0 0H100M0 50H100M0 100H100" />
        {SERIES.map(({ key }) => (
          <polyline
            key={key}
            class={key === 'coherence' ? 'solid' : 'dashed'}
            points={percentages(key)
              .map((value, index) => `${(index * 100) / (chats.length - 1)},${100 - value}`)
              .join(' ')}
          />
        ))}
      </svg>
      <figcaption class="small muted">
        <span>
          Last {chats.length} chats: {trend}
        </span>
        {SERIES.map(({ key, label }) => (
          <span key={key} class={`legend ${key === 'coherence' ? 'solid' : 'dashed'}`}>
            {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
