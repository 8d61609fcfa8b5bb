// Where a submission lands, and by which rules.
import type {VNode} from 'preact';
import {useMemo} from 'preact/hooks';

import {QueueLink} from '../../queues/links';
import {Status, Table} from '../../shared/parts';
import {engines} from '../engine/client';
import type {Placed} from '../engine/replies';
import {useAnswer} from '../engine/use_answer';
import {type Work, confOf, option, requestOf} from '../work/work';

/** By the options of place. */
const QUESTIONS = [
  ['user', 'User', 'alice'],
  ['groups', 'Groups', 'primary,other'],
  ['queue', 'Queue', 'default'],
  ['name', 'Application', ''],
  ['priority', 'Priority', ''],
] as const;

export type Submission = Partial<Record<(typeof QUESTIONS)[number][0], string>>;

function Outcome({
  placed: {
    diagnostics: [first],
    queue = '',
    refusal,
    priority,
    created = [],
    trace,
  },
}: {
  placed: Placed;
}): VNode {
  if (!trace) return <p class="quiet">Mend the errors first.</p>;
  return (
    <>
      {refusal ? (
        <Status kind="error" id="placed">
          Refused: {first?.message}
          {first?.fix && `. Fix: ${first.fix}`}
        </Status>
      ) : (
        <Status kind="good" id="placed">
          It lands in <QueueLink path={queue} />
          {priority !== undefined && `, with priority ${priority}`}
          {created.length > 0 && `; this creates ${created.join(' and ')}`}.
        </Status>
      )}
      <Table id="trace" headings={['Stage', 'Rule', 'Outcome']}>
        {trace.map(({stage, rule, text, outcome}) => (
          <tr>
            <td class="quiet">{stage}</td>
            <td>
              {rule && (
                <>
                  {rule}. <code>{text}</code>
                </>
              )}
            </td>
            <td>{outcome}</td>
          </tr>
        ))}
      </Table>
    </>
  );
}

export function SubmissionPanel({
  work,
  submission,
  onChange,
}: {
  work: Work;
  submission: Submission;
  onChange: (submission: Submission) => void;
}): VNode {
  const {value, refusal} = useAnswer<Placed>(
    engines.quick,
    useMemo(
      () =>
        !submission.user?.trim()
          ? undefined
          : requestOf(
              work,
              'place',
              confOf(work),
              '--format=json',
              ...QUESTIONS.flatMap(([name]) => option(name, submission[name]?.trim())),
            ),
      [work, submission],
    ),
  );
  return (
    <div class="stack">
      <div class="line">
        {QUESTIONS.map(([name, title, example]) => (
          <label key={name}>
            {title}
            <input
              name={name}
              size={name === 'priority' ? 3 : 14}
              placeholder={example}
              spellcheck={false}
              value={submission[name] ?? ''}
              onInput={(event) => onChange({...submission, [name]: event.currentTarget.value})}
            />
          </label>
        ))}
      </div>
      {refusal ? (
        <pre class="refusal">{refusal}</pre>
      ) : value ? (
        <Outcome placed={value} />
      ) : (
        <p class="quiet">Type a user, and this traces their submission through the mapping rules and the ACLs.</p>
      )}
    </div>
  );
}
