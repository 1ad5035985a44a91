import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Problem } from '../../base/problem';
import { Button } from './buttons';
import type { Outcome } from './channel';
import { Notice } from './notice';

interface FormProps {
  label: string;
  submitLabel?: string;
  /** A problem is shown in the form, which then stays open with its text. */
  onSubmit: () => Outcome;
  onClose: () => void;
  children: ComponentChildren;
}

/** Opens in place and takes the focus. Enter saves, Escape cancels, and the focus goes back to where it came from. */
export function Form({ label, submitLabel = 'Save', onSubmit, onClose, children }: FormProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const opener = useRef(document.activeElement as HTMLElement | null);
  const isSaving = useRef(false);
  const [problem, setProblem] = useState<Problem>();

  useLayoutEffect(() => element.current?.querySelector<HTMLElement>('textarea, input')?.focus(), []);

  const close = (): void => {
    if (document.hasFocus() && element.current?.contains(document.activeElement)) opener.current?.focus();
    onClose();
  };
  const submit = async (): Promise<void> => {
    if (isSaving.current) return;
    isSaving.current = true;
    const refusal = await onSubmit();
    isSaving.current = false;
    setProblem(refusal);
    if (!refusal) close();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isInField = (event.target as HTMLElement).matches('textarea, input');
    if (event.key === 'Escape') close();
    else if (isInField && isPlainEnter(event)) void submit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <div ref={element} class="form" role="form" aria-label={label} onKeyDown={onKeyDown}>
      {children}
      {problem && <Notice severity="error" message={problem.message} />}
      <div class="buttons">
        <Button look="primary" label={submitLabel} onClick={submit} />
        <Button label="Cancel" onClick={close} />
      </div>
    </div>
  );
}

interface TextFormProps extends Omit<FormProps, 'onSubmit' | 'children'> {
  text?: string;
  hint?: string;
  onSubmit: (text: string) => Outcome;
  children?: ComponentChildren;
}

/** A form with one text. It starts from `text`, and later changes to that leave the draft alone. */
export function TextForm({ text = '', hint, onSubmit, children, ...form }: TextFormProps): VNode {
  const [draft, setDraft] = useState(text);
  return (
    <Form {...form} onSubmit={() => onSubmit(draft)}>
      <Field label={form.label} hint={hint} value={draft} onInput={setDraft} />
      {children}
    </Form>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  value: string;
  onInput: (value: string) => void;
}

export function Field({ label, hint, value, onInput }: FieldProps): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea
        id={id}
        rows={1}
        dir="auto"
        value={value}
        aria-describedby={hint && `${id}-hint`}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      {hint && (
        <p id={`${id}-hint`} class="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

/** Not the Enter that adds a line, nor the one that ends composing a character in Chinese or Japanese. */
export function isPlainEnter(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !event.isComposing;
}
