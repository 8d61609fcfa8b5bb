// A text field whose value is handed over when the user has finished with it.
import type {JSX, VNode} from 'preact';
import {useLayoutEffect, useState} from 'preact/hooks';

type Props = Omit<JSX.InputHTMLAttributes<HTMLInputElement>, 'value'> & {
  value: string;
  onCommit: (value: string) => void | Promise<void>;
};

/** Enter or leaving it commits, and Escape takes back what was typed. */
export function Field({value, onCommit, ...attributes}: Props): VNode {
  const [draft, setDraft] = useState<{text: string; isSent: boolean}>();
  useLayoutEffect(() => setDraft((now) => (now?.isSent ? undefined : now)), [value]);

  function commit(): void {
    if (!draft || draft.isSent) return;
    if (draft.text === value) return setDraft(undefined);
    const sent = {...draft, isSent: true};
    setDraft(sent);
    // The new value usually comes first. If none does, the change was refused.
    void Promise.resolve(onCommit(draft.text)).then(() =>
      setTimeout(setDraft, 400, (now: unknown) => (now === sent ? undefined : now)),
    );
  }

  function onKey({key}: KeyboardEvent): void {
    if (key === 'Enter') commit();
    if (key === 'Escape') setDraft(undefined);
  }

  return (
    <input
      type="text"
      spellcheck={false}
      autocomplete="off"
      {...attributes}
      value={draft?.text ?? value}
      class={draft && !draft.isSent ? '' : 'committed'}
      onBlur={commit}
      onKeyDown={onKey}
      onInput={(event) => setDraft({text: event.currentTarget.value, isSent: false})}
    />
  );
}
