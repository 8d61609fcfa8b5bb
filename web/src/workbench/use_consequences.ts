// What the program makes of the work, asked again at each change.
import {useMemo, useRef} from 'preact/hooks';

import {type Scene, sceneOf} from '../queues/scene';
import type {Choice} from '../shared/choice';
import {engines} from './engine/client';
import type {View} from './engine/replies';
import {type Answer, useAnswer} from './engine/use_answer';
import {type Work, confOf, isEdited, option, viewOf} from './work/work';

export interface Consequences {
  /** As on a fresh start. */
  check: Answer<View>;
  /** The last work that `check` has caught up with. */
  checked?: Work;
  /** As a refresh from the original. */
  change: Answer<View>;
  /** The last that had a tree, since a file that is being typed often has none. */
  shown?: View;
  scene?: Scene;
  /** The last that had figures. */
  pictured?: Scene;
}

function useLast<Value>(value: Value | undefined): Value | undefined {
  const last = useRef(value);
  return (last.current = value ?? last.current);
}

export function useConsequences(work: Work, {label, queue, type}: Choice): Consequences {
  const check = useAnswer<View>(
    engines.quick,
    useMemo(() => viewOf(work, ...option('label', label), ...option('queue', queue)), [work, label, queue]),
  );
  const shown = useLast(check.value?.tree && check.value);

  // The comparison takes longer, so it starts only when the check has caught up.
  const checked = useLast(check.isCurrent ? work : undefined);
  const compares = check.value?.accepted === true;
  const change = useAnswer<View>(
    engines.comparing,
    useMemo(
      () =>
        checked && compares && isEdited(checked)
          ? viewOf(checked, ...option('label', label), ...option('before', confOf(checked, 'original')))
          : undefined,
      [checked, compares, label],
    ),
  );

  const scene = useMemo(() => {
    if (!shown?.tree) return undefined;
    const {tree, sheet, diagnostics} = shown;
    const {before, sheet: other, comparison} = change.value ?? {};
    return sceneOf({
      tree,
      sheet,
      diagnostics,
      type: tree.types.includes(type) ? type : (tree.types[0] ?? ''),
      before: before && other?.before && {tree: before, rows: other.before, changes: comparison?.changes ?? []},
    });
  }, [shown, change.value, type]);
  return {check, checked, change, shown, scene, pictured: useLast(shown?.accepted ? scene : undefined)};
}
