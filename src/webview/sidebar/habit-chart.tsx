import type { VNode } from 'preact';
import { count } from '../../base/text';
import type { Period } from '../../protocol/habits';

interface ChartProps {
  before: readonly Period[];
  /** Only a rule has these. */
  after?: readonly Period[];
  /** The chart in words. */
  label: string;
}

/** A bar for each period: its outline is all chats, and its filled part those in which it was said. */
export function HabitChart({ before, after, label }: ChartProps): VNode {
  const most = Math.max(1, ...[...before, ...(after ?? [])].map(({ chats }) => chats));
  const bars = (periods: readonly Period[]): VNode[] =>
    periods.map(({ day, said, chats }, at) => (
      <span key={at} class="bar" title={`From ${day}: said in ${said} of ${count(chats, 'chat')}`}>
        {chats > 0 && <span class="chats" style={{ height: `${(100 * chats) / most}%` }} />}
        {said > 0 && <span class="said" style={{ height: `${(100 * said) / most}%` }} />}
      </span>
    ));
  return (
    <figure class="habit-chart">
      <div class="bars" role="img" aria-label={label}>
        {bars(before)}
        {after && <span class="became-rule" />}
        {after && (after.length > 0 ? bars(after) : <span class="bar" />)}
      </div>
      <figcaption class="small muted" aria-hidden="true">
        <span class="key said">said</span>
        <span class="key chats">all chats</span>
        {after && <span class="key became-rule">became a rule</span>}
      </figcaption>
    </figure>
  );
}
