// The queues, with the controls that change them.
import type {JSX, VNode} from 'preact';
import {useMemo, useRef, useState} from 'preact/hooks';

import {Pickers} from '../../queues/links';
import {Picture} from '../../queues/picture';
import {type Queue, type Scene, nearest} from '../../queues/scene';
import {type Editing, QueueTable} from '../../queues/table';
import {useChoice} from '../../shared/choice';
import {Card} from '../../shared/parts';
import type {View} from '../engine/replies';
import {bench} from '../work/bench';
import {edit} from '../work/edits';
import type {Work} from '../work/work';
import {ACTIONS, type Action, canMoveTo, move} from './actions';
import {CapacityControl} from './capacity';
import {ActionDialog} from './dialog';

/** The commands remark on these, and no later check would. */
const REMARKS = new Set(['INHERITS_OTHERWISE', 'NAME_GONE', 'NOT_CONVERTED']);

export interface TreeProps {
  /** The last that had a tree. */
  view: View;
  scene: Scene;
  /** The last that had figures. */
  pictured: Scene | undefined;
  /** Whether the text as it is now has no tree. */
  isStale: boolean;
  /** The last work that the check has caught up with. */
  checked: Work | undefined;
}

export function Tree({view, scene, pictured, isStale, checked}: TreeProps): VNode {
  const choice = useChoice();
  const selected = nearest(scene, choice.queue);
  const [action, setAction] = useState<Action>();
  const [rebalances, setRebalances] = useState(true);
  const [target, setTarget] = useState<Queue>();
  const dragged = useRef<Queue>();

  async function run({plan}: Action, answer: (name: string) => string): Promise<void> {
    const [wanted, queue] = plan(answer);
    const remarks = (await edit(wanted)).filter(({code}) => REMARKS.has(code));
    choice.choose({queue});
    if (remarks.length > 0) bench.say({kind: 'note', title: remarks.map(({message}) => message).join('\n')});
  }

  const moveByDrag = (queue: Queue): JSX.HTMLAttributes<HTMLDivElement> =>
    ({
      'data-target': queue === target ? '' : undefined,
      onDragStart: (event) => {
        if (!(event.target instanceof HTMLElement && event.target.draggable)) return;
        dragged.current = queue;
        event.dataTransfer?.setData('application/x-queue', queue.path);
      },
      onDragOver: (event) => {
        const takesIt = dragged.current && canMoveTo(dragged.current, queue);
        if (takesIt) event.preventDefault();
        setTarget(takesIt ? queue : undefined);
      },
      onDragEnd: () => setTarget((dragged.current = undefined)),
      onDrop: () => {
        const moved = dragged.current;
        if (!moved) return;
        void bench.attempt(`${moved.path} was not moved.`, () =>
          run(move(scene, moved), (name) => (name === 'parent' ? queue.path : '')),
        );
      },
    }) as JSX.HTMLAttributes<HTMLDivElement>;

  const offers = ACTIONS.map((one) => ({
    ...one,
    isOffered: !isStale && one.suits(selected),
    open: () => setAction(one.make(scene, selected)),
  }));
  const editing: Editing = {
    capacity: ({path, index, parent}, isSelected) => {
      const capacity = view.capacities?.[index];
      return parent && capacity && !isStale ? (
        <CapacityControl
          path={path}
          setting={view.capacityKey ?? ''}
          capacity={capacity}
          checked={checked}
          rebalances={rebalances}
          isSelected={isSelected}
        />
      ) : undefined;
    },
    rowAttributes: moveByDrag,
    actionOf: (key) => offers.find(({keys, isOffered}) => isOffered && keys.some((one) => one === key))?.open,
  };
  const buttons = (
    <div class="line actions push">
      {offers.map(({name, keys, isOffered, open}) => (
        <button
          key={name}
          type="button"
          disabled={!isOffered}
          title={keys[0] && `In the list: ${keys[0]}`}
          onClick={open}
        >
          {name}
        </button>
      ))}
    </div>
  );
  const picture = useMemo(() => pictured && <Picture scene={pictured} />, [pictured]);

  return (
    <Card
      id="queues"
      title="Queues"
      tools={
        <>
          <label title="When a percentage changes, scale its siblings' so that they still total 100">
            <input type="checkbox" name="rebalance" checked={rebalances} onChange={() => setRebalances(!rebalances)} />
            Rebalance siblings
          </label>
          <Pickers labels={view.labels ?? []} types={scene.types} />
        </>
      }
    >
      <div class={`table-pane ${isStale ? 'stale' : ''}`}>
        <QueueTable scene={scene} editing={editing} tools={buttons} />
      </div>
      {/* It is below, so that no slider moves when a change makes it taller. */}
      <div class={`picture-pane ${pictured === scene && !isStale ? '' : 'stale'}`}>{picture}</div>
      {action && (
        <ActionDialog action={action} onRun={(answer) => run(action, answer)} onClose={() => setAction(undefined)} />
      )}
    </Card>
  );
}
