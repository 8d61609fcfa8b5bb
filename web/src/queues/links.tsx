// The controls that choose a queue, a label or a resource.
import type {VNode} from 'preact';

import {useChoice} from '../shared/choice';
import {useScene} from './scene';

/** With a label, it opens that label too. Unless it `stays`, it brings the queues into sight. */
export function QueueLink({
  path,
  label,
  text = path,
  stays,
}: {
  path: string;
  label?: string;
  text?: string;
  stays?: boolean;
}): VNode {
  const {choose} = useChoice();
  if (!useScene()?.byPath.has(path)) return <span>{text}</span>;
  const open = (): void => {
    choose(label === undefined ? {queue: path} : {queue: path, label});
    if (!stays) document.getElementById('queues')?.scrollIntoView({block: 'nearest'});
  };
  return (
    <button type="button" class="link" onClick={open}>
      {text}
    </button>
  );
}

function Picker({
  title,
  field,
  value,
  values,
}: {
  title: string;
  field: 'label' | 'type';
  value: string;
  values: string[];
}): VNode | null {
  const {choose} = useChoice();
  if (values.length < 2) return null;
  return (
    <label>
      {title}
      <select name={field} value={value} onChange={(event) => choose({[field]: event.currentTarget.value})}>
        {values.map((one) => (
          <option key={one} value={one}>
            {one || '(no label)'}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Pickers({labels, types}: {labels: string[]; types: string[]}): VNode {
  const {label, type} = useChoice();
  return (
    <>
      <Picker title="Label" field="label" value={label} values={labels} />
      <Picker title="Resource" field="type" value={type} values={types} />
    </>
  );
}
