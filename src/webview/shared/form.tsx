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
  /** What its fields hold now. */
  texts: readonly string[];
  children: ComponentChildren;
}

/** Opens in place and takes the focus. Enter saves, and Escape cancels, after a question if text would be lost. */
export function Form({ label, submitLabel = 'Save', onSubmit, onClose, texts, children }: FormProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const opener = useRef(document.activeElement as HTMLElement | null);
  const isSaving = useRef(false);
  const [problem, setProblem] = useState<Problem>();
  const [opening] = useState(texts);
  const [doubted, setDoubted] = useState<string>();
  // Typing on takes the question away.
  const isAsking = doubted === JSON.stringify(texts);

  useLayoutEffect(() => element.current?.querySelector<HTMLElement>('textarea, input')?.focus(), []);

  const close = (): void => {
    if (document.hasFocus() && element.current?.contains(document.activeElement)) opener.current?.focus();
    onClose();
  };
  const cancel = (): void => {
    const isChanged = texts.some((text, index) => text.trim() && text !== opening[index]);
    if (isChanged && !isAsking) setDoubted(JSON.stringify(texts));
    else close();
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
    if (event.key === 'Escape') cancel();
    else if (isInField && isPlainEnter(event)) void submit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <div ref={element} class="stack form" role="form" aria-label={label} onKeyDown={onKeyDown}>
      {children}
      {problem && <Notice severity="error" message={problem.message} />}
      {isAsking && <Notice severity="warning" message="Discard what you typed?" />}
      <div class="buttons">
        <Button look="primary" label={submitLabel} onClick={submit} />
        <Button label={isAsking ? 'Discard' : 'Cancel'} onClick={cancel} />
      </div>
    </div>
  );
}

interface TextFormProps extends Omit<FormProps, 'onSubmit' | 'texts' | 'children'> {
  text?: string;
  hint?: string;
  onSubmit: (text: string) => Outcome;
  children?: ComponentChildren;
}

/** A form with one text. It starts from `text`, and later changes to that leave the draft alone. */
export function TextForm({ text = '', hint, onSubmit, children, ...form }: TextFormProps): VNode {
  const [draft, setDraft] = useState(text);
  return (
    <Form {...form} texts={[draft]} onSubmit={() => onSubmit(draft)}>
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
    <div class="stack field">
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
