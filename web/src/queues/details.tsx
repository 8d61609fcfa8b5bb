// The selected queue: its problems, what changes for it, and how each figure comes about.
import type {VNode} from 'preact';

import type {Change, Explanation} from '../data';
import {useChoice} from '../shared/choice';
import {Delta, Status} from '../shared/parts';
import type {Queue} from './scene';

export function QueueDetails({
  queue,
  changes,
  explanations,
}: {
  queue: Queue;
  changes: Change[];
  explanations: Explanation[];
}): VNode {
  const choice = useChoice();
  const own = changes.filter(({queue: path, label = choice.label}) => path === queue.path && label === choice.label);
  return (
    <div id="details" class="stack">
      <h3>
        {queue.path}
        {choice.label && ` on ${choice.label}`}
      </h3>
      {!queue.after && (
        <Status kind="note">
          The change removes it. Its guarantee was {queue.before?.min}, and its maximum {queue.before?.max}.
        </Status>
      )}
      {queue.problems.map((problem) => (
        <Status kind={problem.severity}>{problem.message}</Status>
      ))}
      {own.length > 0 && (
        <ul class="own-changes">
          {own.map(({kind, subject, before, after, relative, direction}) => (
            <li>
              <span class="quiet">{kind === 'setting' ? subject : kind}:</span> {before} → {after}{' '}
              <Delta direction={direction}>{relative}</Delta>
            </li>
          ))}
        </ul>
      )}
      <dl class="derivation">
        {explanations.map(([figure, value, ...steps]) => (
          <div>
            <dt>{figure}</dt>
            <dd>
              <b>{value}</b>
              {steps.map((step) => (
                <p class="quiet">{step}</p>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
