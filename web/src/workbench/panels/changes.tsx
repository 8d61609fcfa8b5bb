// What a refresh from the original would do.
import type {VNode} from 'preact';

import {Changes, Steps} from '../../findings/changes';
import {Diagnostics} from '../../findings/diagnostics';
import type {View} from '../engine/replies';
import type {Answer} from '../engine/use_answer';
import {bench} from '../work/bench';
import {FileButton} from '../work/incoming';
import {type Work, filesIn, isEdited, withFolder} from '../work/work';

function Outcome({work, view, change}: {work: Work; view: View | undefined; change: Answer<View>}): VNode {
  const {value, refusal} = change;
  if (!isEdited(work)) return <p class="quiet">Change a queue, and this shows who gains, who loses, and the steps.</p>;
  if (refusal) return <pre class="refusal">{refusal}</pre>;
  if (!view?.accepted) return <p class="quiet">Mend the errors first.</p>;
  if (!value?.comparison) return <p class="quiet">Comparing…</p>;
  const {steps, changes} = value.comparison;
  const known = new Set(view.diagnostics.map(({code}) => code));
  const ofRefresh = value.diagnostics.filter(({shown, code}) => shown && !known.has(code));
  return (
    <div class="change-parts">
      <div class="stack">
        <h3>Who gains and loses</h3>
        <Changes changes={changes} />
      </div>
      <div class="stack" id="steps">
        {steps.length > 0 && (
          <>
            <h3>Steps</h3>
            <Steps steps={steps} />
          </>
        )}
        {ofRefresh.length > 0 && <Diagnostics diagnostics={ofRefresh} />}
      </div>
    </div>
  );
}

export function ChangesPanel(props: {work: Work; view: View | undefined; change: Answer<View>}): VNode {
  const {work} = props;
  const revert = (): void => bench.change(withFolder(work, 'conf', work.original, filesIn(work, 'original')));
  return (
    <div class="stack" id="changes">
      <Outcome {...props} />
      <div class="line">
        <button type="button" disabled={!isEdited(work)} onClick={revert}>
          Go back to the original
        </button>
        <FileButton role="original">Compare with other files…</FileButton>
      </div>
    </div>
  );
}
