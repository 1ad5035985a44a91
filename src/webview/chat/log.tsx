import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ChatEntry } from '../../protocol/webview-chat';
import { IconButton } from '../shared/buttons';
import { Entry, type EntryProps } from './entry';

const NEAR_THE_END_PIXELS = 40;

/** Follows the end of the chat, until the user scrolls up or opens something to read. */
export function Log({ entries, hasWorkspace }: { entries: ChatEntry[]; hasWorkspace: boolean }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [isFollowing, setFollowing] = useState(true);

  useLayoutEffect(() => setFollowing(true), [entries.length]);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !isFollowing) return undefined;
    const observer = new ResizeObserver(() => (element.scrollTop = element.scrollHeight));
    for (const observed of [element, ...element.children]) observer.observe(observed);
    return () => observer.disconnect();
  }, [isFollowing]);

  const onScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PIXELS) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  };
  const isScrollable = (scroller.current?.scrollHeight ?? 0) > (scroller.current?.clientHeight ?? 0);

  return (
    <>
      <div
        ref={scroller}
        class="log"
        role="region"
        aria-label="Messages"
        tabIndex={0}
        onScroll={(event) => onScroll(event.currentTarget)}
        onClick={(event) => (event.target as Element).closest('summary') && setFollowing(false)}
      >
        <div class="column">
          {entries.map((entry) => (
            <StableEntry key={entry.key} entry={entry} isLast={entry === entries.at(-1)} hasWorkspace={hasWorkspace} />
          ))}
        </div>
      </div>
      {!isFollowing && isScrollable && (
        <span class="to-end">
          <IconButton icon="arrow-down" label="Scroll to the end" onClick={() => setFollowing(true)} />
        </span>
      )}
    </>
  );
}

/** Keeps a long chat from being rendered again for each piece of a reply. */
function StableEntry(props: EntryProps): VNode {
  return useMemo(() => <Entry {...props} />, Object.values(props));
}
