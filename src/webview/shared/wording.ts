import type { Health } from '../../protocol/views';

export const HEALTH_ICONS: Record<Health['state'], string> = {
  learning: 'circle-filled',
  paused: 'debug-pause',
  blocked: 'warning',
};

/** "code-review" as "Code review". */
export function modeTitle(mode: string): string {
  return mode.replaceAll('-', ' ').replace(/^./u, (first) => first.toUpperCase());
}
