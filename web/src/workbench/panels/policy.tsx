// The policy's rules that hold and break.
import type {VNode} from 'preact';

import {Diagnostics, type Handling} from '../../findings/diagnostics';
import {PolicyVerdict, isViolation} from '../../findings/verdict';
import {Refusal, engines, textOf} from '../engine/client';
import type {View} from '../engine/replies';
import {bench} from '../work/bench';
import {plainFile} from '../work/edits';
import {FileButton} from '../work/incoming';
import {type Work, confOf, requestOf, withGiven} from '../work/work';

export function PolicyPanel({
  work,
  view,
  handling,
  onEdit,
}: {
  work: Work;
  view: View | undefined;
  handling: Handling;
  onEdit: (path: string) => void;
}): VNode {
  const {policy} = work.given;
  const start = (): void =>
    void bench.attempt('No policy was written.', async () => {
      const reply = await engines.quick.ask(requestOf(work, 'policy', confOf(work, 'original')));
      if (reply.out.length === 0) throw new Refusal(reply.err.trim());
      if (bench.work) bench.change(withGiven(bench.work, 'policy', 'policy.yaml', plainFile(textOf(reply))));
      onEdit(bench.work?.given.policy ?? '');
    });
  const violations = view?.diagnostics.filter(isViolation) ?? [];
  return (
    <div class="stack">
      {!policy && (
        <p class="quiet">
          A policy has rules that every change must keep, such as a least guarantee, and goals for a simulation.
        </p>
      )}
      {policy &&
        view &&
        (view.accepted ? <PolicyVerdict findings={view} /> : <p class="quiet">Mend the errors first.</p>)}
      {violations.length > 0 && <Diagnostics diagnostics={violations} handling={handling} />}
      <div class="line">
        {policy ? (
          <button type="button" onClick={() => onEdit(policy)}>
            Edit it
          </button>
        ) : (
          <button type="button" onClick={start}>
            Start from what holds today
          </button>
        )}
        <FileButton role="policy">Choose a policy…</FileButton>
        {policy && (
          <button type="button" onClick={() => bench.change(withGiven(work, 'policy'))}>
            Remove it
          </button>
        )}
      </div>
    </div>
  );
}
