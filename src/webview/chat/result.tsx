import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CommandResult } from '../../protocol/events';
import type { ChatRequest } from '../../protocol/webview-chat';
import { Button } from '../shared/buttons';
import { TextForm } from '../shared/form';
import { focusComposer } from './composer';
import { ask } from './host';

interface ResultProps {
  entryKey: number;
  result: CommandResult;
  /** Once the chat has moved on, its question is over: an old "Erase" must not stay one click away. */
  isOpen: boolean;
}

export function Result({ entryKey, result, isOpen }: ResultProps): VNode {
  const { lines, choices, ask: question, document, diff } = result;
  const [isAnswered, setAnswered] = useState(false);
  const attachment = document?.isForReading
    ? 'Show the exact messages'
    : (document?.name ?? (diff && 'Show the difference'));
  const run = (request: ChatRequest): void => {
    focusComposer();
    void ask(request);
  };
  return (
    <div class="result">
      {lines.map(({ style, text, detail }, index) => {
        const Tag = style === 'heading' ? 'h3' : 'p';
        return (
          <Tag key={index} class={`result-${style}`} dir="auto">
            {text} {detail && <span class="muted small">{detail}</span>}
          </Tag>
        );
      })}
      {(attachment ?? (isOpen && choices)) && (
        <div class="buttons">
          {attachment && (
            <Button icon="go-to-file" label={attachment} onClick={() => ask({ type: 'open-result', key: entryKey })} />
          )}
          {isOpen &&
            choices?.map(({ label, command }) => (
              <Button key={command} label={label} onClick={() => run({ type: 'send', text: command })} />
            ))}
        </div>
      )}
      {isOpen && question && !isAnswered && (
        <TextForm
          label={question.prompt}
          submitLabel="Send"
          onSubmit={(text) => Promise.resolve(void run({ type: 'fill-in', key: entryKey, text }))}
          onClose={() => setAnswered(true)}
        />
      )}
    </div>
  );
}
