// A change: the steps that roll it out, and who gains or loses what.
import type {VNode} from 'preact';
import {useState} from 'preact/hooks';

import type {Change, Comparison} from '../data';
import {QueueLink} from '../queues/links';
import {Delta, Table, useFirst} from '../shared/parts';

const MOST_AT_FIRST = 25;

export function Steps({steps}: {steps: Comparison['steps']}): VNode {
  return (
    <ol class="steps">
      {steps.map(({text, settings}) => (
        <li>
          {/* A line must not end in the dash of an option. */}
          {text.split(/(?<= )(--?\w+)/).map((part, at) => (at % 2 ? <span class="whole">{part}</span> : part))}
          {settings.length > 0 && <pre>{settings.join('\n')}</pre>}
        </li>
      ))}
    </ol>
  );
}

export function Changes({changes}: {changes: Change[]}): VNode {
  const [wanted, setWanted] = useState('');
  const kinds = new Map<string, number>();
  for (const {kind} of changes) kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
  const shown = kinds.has(wanted) ? wanted : '';
  const [first, more] = useFirst(
    changes.filter(({kind}) => !shown || kind === shown),
    MOST_AT_FIRST,
  );
  if (changes.length === 0) return <p class="quiet">No queue gains or loses anything, and no setting changes.</p>;
  return (
    <div class="stack">
      {kinds.size > 1 && (
        <div class="line filters" role="group" aria-label="Kinds of change">
          {[['', changes.length] as const, ...kinds].map(([kind, count]) => (
            <button key={kind} type="button" aria-pressed={kind === shown} onClick={() => setWanted(kind)}>
              {kind || 'all'} <span class="quiet">{count.toLocaleString('en')}</span>
            </button>
          ))}
        </div>
      )}
      <Table class="changes" headings={['What', 'Of', 'Before', 'After', 'By']}>
        {first.map(({kind, queue, label, subject, before, after, relative, direction}) => (
          <tr>
            <td class="whole quiet">{kind}</td>
            <td>
              <QueueLink path={queue} label={label} text={subject} />
            </td>
            <td>{before}</td>
            <td>{after}</td>
            <td>
              <Delta direction={direction}>{relative}</Delta>
            </td>
          </tr>
        ))}
      </Table>
      {more}
      {first.some(({subject}) => subject.includes('*')) && <p class="quiet">* Its own keys did not change.</p>}
    </div>
  );
}
