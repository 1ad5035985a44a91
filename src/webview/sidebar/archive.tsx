import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { SidebarUpdate } from '../../protocol/webview-sidebar';
import { IconButton, Toolbar } from '../shared/buttons';
import { Notice } from '../shared/notice';
import { PassageOrigin, PassageText } from '../shared/passage';
import { ask, listen, runCommand } from './host';
import { Section } from './section';

/** Each search asks Ollama for an embedding, so it waits for a pause in the typing. */
const PAUSE_MS = 300;

export function Archive(): VNode {
  const [words, setWords] = useState('');
  const [found, setFound] = useState<Extract<SidebarUpdate, { type: 'passages' }>>();
  useLayoutEffect(() => listen((update) => update.type === 'passages' && setFound(update)), []);
  useEffect(() => {
    const timer = setTimeout(() => void ask({ type: 'watch-passages', words: words.trim() }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [words]);
  const shown = words.trim() && found?.words ? found : undefined;

  return (
    <Section
      title="Archive"
      tools={
        <Toolbar label="Archive">
          <IconButton
            icon="trash"
            label="Delete all chats from one source"
            onClick={() => runCommand('/forget --source')}
          />
        </Toolbar>
      }
    >
      <div class="line filters">
        <input
          type="search"
          aria-label="Search your chats"
          placeholder="Search what you said in this project"
          maxLength={2000}
          value={words}
          onInput={(event) => setWords(event.currentTarget.value)}
        />
      </div>
      {shown?.problem && <Notice severity="error" message={shown.problem.message} />}
      {shown && !shown.problem && shown.passages.length === 0 && (
        <p class="muted" role="status">
          Nothing that you wrote matches.
        </p>
      )}
      <ul class="rows" aria-label="Passages" hidden={!shown?.passages.length}>
        {shown?.passages.map((passage) => (
          <li key={passage.turn + passage.text} class="row" tabIndex={-1}>
            <PassageText passage={passage} />
            <div class="line row-footer">
              <PassageOrigin passage={passage} onOpen={() => ask({ type: 'open-chat', chat: passage.chat })} />
              <Toolbar label={passage.text}>
                <IconButton
                  icon="trash"
                  label="Delete its chat"
                  onClick={() => ask({ type: 'delete-chat', chat: passage.chat })}
                />
              </Toolbar>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
