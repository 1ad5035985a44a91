import DOMPurify from 'dompurify';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Problem } from '../../base/problem';
import type { Place } from '../../protocol/events';
import type { Outcome } from '../shared/channel';
import { Notice } from '../shared/notice';
import { ask } from './host';
import { type Block, blocksOf, LINK_SCHEMES } from './markdown-blocks';

const SANITISER = {
  ALLOWED_TAGS:
    'p br hr h1 h2 h3 h4 h5 h6 em strong s a ul ol li blockquote pre code span div button table thead tbody tr th td'.split(
      ' ',
    ),
  ALLOWED_ATTR: ['class', 'href', 'title', 'start', 'type', 'tabindex'],
  ALLOWED_URI_REGEXP: LINK_SCHEMES,
  // Without this, their values too would have to look like links.
  ADD_URI_SAFE_ATTR: ['start', 'type', 'tabindex'],
};

const CONFIRMATION_MS = 1200;

interface MarkdownProps {
  text: string;
  places?: Place[];
  onOpen: (place: number) => Outcome;
}

export function Markdown({ text, places = [], onOpen }: MarkdownProps): VNode {
  const blocks = useMemo(
    () =>
      blocksOf(
        text,
        places.map(({ label }) => label),
      ),
    [text, places.length],
  );
  return (
    <div class="stack markdown">
      {blocks.map((block, index) => (
        <BlockView key={index} block={block} onOpen={onOpen} />
      ))}
    </div>
  );
}

function BlockView({ block, onOpen }: { block: Block } & Pick<MarkdownProps, 'onOpen'>): VNode {
  const html = useMemo(() => DOMPurify.sanitize(block.toHtml(), SANITISER), [block.source]);
  const [problem, setProblem] = useState<Problem>();

  async function pressButton(target: Element): Promise<void> {
    const place = target.closest<HTMLElement>('button[data-place]')?.dataset.place;
    if (place) return setProblem(await onOpen(Number(place)));
    const button = target.closest<HTMLElement>('button[data-action]');
    if (!button) return;
    const text = button.closest('.code')?.querySelector('code')?.textContent ?? '';
    const refusal = await ask({ type: button.dataset.action === 'insert' ? 'insert' : 'copy', text });
    setProblem(refusal);
    if (!refusal) confirmOn(button);
  }

  return (
    <>
      <div
        dir="auto"
        dangerouslySetInnerHTML={{ __html: html }}
        onClick={(event) => void pressButton(event.target as Element)}
      />
      {problem && <Notice severity="warning" message={problem.message} />}
    </>
  );
}

function confirmOn(button: HTMLElement): void {
  const icon = `codicon-${button.dataset.action}`;
  const classes = button.firstElementChild?.classList;
  classes?.replace(icon, 'codicon-check');
  setTimeout(() => classes?.replace('codicon-check', icon), CONFIRMATION_MS);
}
