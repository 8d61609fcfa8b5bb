// What the page has to say at once: a refusal, a remark, or how far a long job has got.
import type {VNode} from 'preact';

import {Icon, IconButton} from '../shared/parts';
import type {Runs} from './panels/use_runs';
import {type Notice, bench} from './work/bench';

function Box({notice: {kind, title, detail, action}, onClose}: {notice: Notice; onClose: () => void}): VNode {
  return (
    <div class={`notice ${kind}`} role={kind === 'error' ? 'alert' : 'status'}>
      <Icon name={kind} />
      <div class="stack">
        <p>{title}</p>
        {detail && <pre>{detail}</pre>}
        {action && (
          <button type="button" class="more" onClick={action.run}>
            {action.name}
          </button>
        )}
      </div>
      <IconButton name="close" label="Dismiss" onClick={onClose} />
    </div>
  );
}

export function Notices({runs}: {runs?: Runs}): VNode {
  const progress = runs?.progress ?? bench.activity;
  return (
    <div class="notices">
      {bench.notice && <Box notice={bench.notice} onClose={() => bench.say(undefined)} />}
      {runs?.refusal && (
        <Box notice={{kind: 'error', title: 'That did not run.', detail: runs.refusal}} onClose={runs.cancel} />
      )}
      {progress && (
        <div class="notice" id="progress">
          <progress aria-label="Working" />
          <p class="stack">{progress}</p>
          {runs?.progress && (
            <button type="button" onClick={runs.cancel}>
              Cancel
            </button>
          )}
        </div>
      )}
    </div>
  );
}
