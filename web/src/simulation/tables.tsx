// A run's sums: each queue's times, and what the applications waited for.
import type {VNode} from 'preact';

import type {Direction, QueueTimes, Run, Simulation, Span} from '../data';
import {QueueLink} from '../queues/links';
import {Delta, Table, useFirst} from '../shared/parts';

const MOST_AT_FIRST = 12;
const MEASURES = [
  ['wait', 'Mean wait'],
  ['p95Wait', 'p95 wait'],
  ['turnaround', 'Mean turnaround'],
] as const;

function Time({before, after}: {before: Span | undefined; after: Span | undefined}): VNode {
  if (!before || before[1] === after?.[1]) return <td class="whole">{after?.[1] ?? '–'}</td>;
  const direction = Math.sign((after ?? before)[0] - before[0]) as Direction;
  return (
    <td class="whole">
      <span class="quiet">{before[1]} → </span>
      <Delta direction={direction} lessIsBetter>
        {after?.[1] ?? '–'}
      </Delta>
    </td>
  );
}

export function Times({simulation}: {simulation: Simulation}): VNode {
  const byQueue = (run: Run | undefined): Map<string, QueueTimes> =>
    new Map(run?.times.map((times) => [times.queue, times]));
  const [before, after] = [byQueue(simulation.before), byQueue(simulation.after)];
  const [first, more] = useFirst([...new Set([...after.keys(), ...before.keys()])], MOST_AT_FIRST);
  return (
    <div class="stack">
      <Table id="times" headings={['Queue', 'Applications', ...MEASURES.map(([, title]) => title)]}>
        {first.map((path) => (
          <tr>
            <td>
              <QueueLink path={path} stays />
            </td>
            <td>{(after.get(path)?.apps ?? 0).toLocaleString('en')}</td>
            {MEASURES.map(([measure]) => (
              <Time before={before.get(path)?.[measure]} after={after.get(path)?.[measure]} />
            ))}
          </tr>
        ))}
      </Table>
      {more}
    </div>
  );
}

export function Costs({run}: {run: Run}): VNode {
  if (run.costs.length === 0) return <p class="quiet">Nothing waited.</p>;
  return (
    <Table class="costs" headings={['Share', 'Time', 'Cause']}>
      {run.costs.map(({share, time, code, text}) => (
        <tr class={code ? '' : 'quiet'}>
          <td class="whole">{share}</td>
          <td class="whole">{time}</td>
          <td>
            {text} {code && <code class="quiet">{code}</code>}
          </td>
        </tr>
      ))}
    </Table>
  );
}
