import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ModeView } from '../../protocol/views';
import type { Outcome } from '../shared/channel';
import { Field, Form } from '../shared/form';
import { modeTitle } from '../shared/wording';
import { submit } from './host';

interface ModeFormProps {
  /** The mode to change. Without one, the form adds a mode. */
  mode?: ModeView;
  onClose: () => void;
}

export function ModeForm({ mode, onClose }: ModeFormProps): VNode {
  const [name, setName] = useState(mode?.name ?? '');
  const [prompt, setPrompt] = useState(mode?.prompt ?? '');
  const [trigger, setTrigger] = useState(mode?.trigger ?? '');
  const save = (): Outcome => submit({ type: 'save-mode', name, prompt, trigger, isNew: !mode });
  return (
    <Form
      label={mode ? `Edit ${modeTitle(mode.name)}` : 'New mode'}
      onSubmit={save}
      texts={[name, prompt, trigger]}
      onClose={onClose}
    >
      {!mode && <Field label="Name" value={name} onInput={setName} />}
      <Field label="Prompt" hint="How to answer in this mode." value={prompt} onInput={setPrompt} />
      {!mode?.isBuiltIn && (
        <Field
          label="Trigger"
          hint="Optional. A regular expression, such as outage|on fire. A message that matches switches to this mode."
          value={trigger}
          onInput={setTrigger}
        />
      )}
    </Form>
  );
}
