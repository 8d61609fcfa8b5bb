// Hadoop's verdict, the policy's, and the policy's goals.
import type {VNode} from 'preact';

import type {Diagnostic, Findings, Goal} from '../data';
import {Icon, Status, Table} from '../shared/parts';

export const isViolation = (diagnostic: Diagnostic): boolean => diagnostic.code === 'POLICY_VIOLATED';

export function Verdict({findings, id}: {findings: Findings; id: string}): VNode {
  const warns = findings.diagnostics.some((one) => one.severity === 'warning');
  return (
    <Status id={id} kind={!findings.accepted ? 'error' : warns ? 'warning' : 'good'}>
      {findings.verdict}
    </Status>
  );
}

export function PolicyVerdict({findings, id}: {findings: Findings; id?: string}): VNode | null {
  if (!findings.policy) return null;
  return (
    <Status id={id} kind={findings.diagnostics.some(isViolation) ? 'error' : 'good'}>
      {findings.policy}
    </Status>
  );
}

function Outcome({met, text}: Goal['after']): VNode {
  return (
    <td class="whole">
      <span class={`outcome ${met ? 'gain' : 'loss'}`}>
        <Icon name={met ? 'good' : 'error'} />
        {text} {met ? 'met' : 'missed'}
      </span>
    </td>
  );
}

export function Goals({goals}: {goals: Goal[]}): VNode {
  const compares = goals.some((goal) => goal.before);
  return (
    <Table id="goals" headings={['Goal', 'Limit', ...(compares ? ['Before', 'After'] : ['Result'])]}>
      {goals.map(({subject, limit, before, after}) => (
        <tr>
          <td>{subject}</td>
          <td class="whole">{limit}</td>
          {before && <Outcome {...before} />}
          <Outcome {...after} />
        </tr>
      ))}
    </Table>
  );
}
