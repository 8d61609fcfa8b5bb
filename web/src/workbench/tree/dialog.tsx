// Asks an action's questions, and stays open with the program's message if it refuses.
import type {VNode} from 'preact';
import {useLayoutEffect, useRef, useState} from 'preact/hooks';

import type {Action} from './actions';

export function ActionDialog({
  action,
  onRun,
  onClose,
}: {
  action: Action;
  onRun: (answer: (name: string) => string) => Promise<void>;
  onClose: () => void;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [refusal, setRefusal] = useState('');
  const [isRunning, setRunning] = useState(false);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector('input')?.select();
  }, []);

  function submit(event: SubmitEvent & {currentTarget: HTMLFormElement}): void {
    event.preventDefault();
    if (isRunning) return;
    const answers = new FormData(event.currentTarget);
    setRunning(true);
    void onRun((name) => ((answers.get(name) as string | null) ?? '').trim())
      .then(
        () => dialog.current?.close(),
        (error: Error) => setRefusal(error.message),
      )
      .finally(() => setRunning(false));
  }

  return (
    <dialog ref={dialog} aria-label={action.title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2>{action.title}</h2>
        {action.questions.map(({name, title, value, hint, isRequired, choices}) => (
          <label key={name} class="question">
            {title}
            {choices ? (
              <select name={name} required={isRequired}>
                {choices.map((choice) => (
                  <option key={choice} {...(choice === value && {defaultSelected: true})}>
                    {choice}
                  </option>
                ))}
              </select>
            ) : (
              <input name={name} defaultValue={value} required={isRequired} spellcheck={false} autocomplete="off" />
            )}
            {hint && <small class="quiet">{hint}</small>}
          </label>
        ))}
        {refusal && (
          <pre class="refusal" role="alert">
            {refusal}
          </pre>
        )}
        <div class="line">
          <button type="button" class="push" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary">
            {action.verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
