// A queue's capacity, to type or to drag.
import type {VNode} from 'preact';
import {useLayoutEffect, useRef, useState} from 'preact/hooks';

import {queueColour} from '../../shared/colours';
import type {Capacity} from '../engine/replies';
import {Field} from '../field';
import {bench} from '../work/bench';
import {editOrTell} from '../work/edits';
import type {Work} from '../work/work';

interface Props {
  path: string;
  /** The key, less the queue's path. */
  setting: string;
  capacity: Capacity;
  /** The last work that the check has caught up with. */
  checked: Work | undefined;
  rebalances: boolean;
  isSelected: boolean;
}

function setCapacity({path, setting, rebalances}: Props, text: string, gesture?: unknown): Promise<void> {
  const key = `${path}.${setting}`;
  const words = text.trim() ? [`${key}=${text.trim()}`] : [`--unset=${key}`];
  return editOrTell({command: ['set'], words: rebalances ? [...words, '--rebalance'] : words, gesture});
}

function Slider(props: Props): VNode | null {
  const [, value, most, step, before, after] = props.capacity;
  const [held, setHeld] = useState<{value: number; most: number}>();
  const drag = useRef({gesture: {}, wanted: 0, isSending: false, isDown: false, checked: props.checked}).current;
  drag.checked = props.checked;

  /** Until the check has caught up, `value` may be that of an earlier position. */
  function letGoIfSettled(): void {
    if (!drag.isSending && !drag.isDown && drag.checked === bench.work) setHeld(undefined);
  }

  useLayoutEffect(letGoIfSettled, [props.capacity]);
  if (value === undefined || most === undefined) return null;

  /** Positions that come while one is being set give way to the last. */
  async function send(wanted: number): Promise<void> {
    drag.wanted = wanted;
    if (drag.isSending) return;
    drag.isSending = true;
    for (let sent; sent !== drag.wanted;) {
      await setCapacity(props, `${before}${(sent = drag.wanted)}${after}`, drag.gesture);
    }
    drag.isSending = false;
    letGoIfSettled();
  }

  // The scale stays as it is during a drag, though the siblings' sum moves.
  const scale = held?.most ?? most;
  return (
    <input
      type="range"
      min={0}
      max={scale}
      step={step}
      value={held?.value ?? value}
      aria-label={`Drag the capacity of ${props.path}`}
      tabIndex={props.isSelected ? 0 : -1}
      style={{'--hue': queueColour(props.path), '--filled': `${(100 * (held?.value ?? value)) / scale}%`}}
      onPointerDown={() => Object.assign(drag, {gesture: {}, isDown: true})}
      onPointerUp={() => {
        drag.isDown = false;
        letGoIfSettled();
      }}
      onBlur={() => {
        Object.assign(drag, {gesture: {}, isDown: false});
        letGoIfSettled();
      }}
      onInput={({currentTarget: {valueAsNumber}}) => {
        setHeld({value: valueAsNumber, most: scale});
        void send(valueAsNumber);
      }}
    />
  );
}

export function CapacityControl(props: Props): VNode {
  const [typed] = props.capacity;
  return (
    <div class="capacity-control">
      <Slider {...props} />
      <span class="typed">
        <Field
          value={typed}
          aria-label={`Capacity of ${props.path}`}
          placeholder="unset"
          tabIndex={props.isSelected ? 0 : -1}
          onCommit={(text) => setCapacity(props, text)}
        />
        <span class="quiet">{/^[\d.]+$/.test(typed) && '%'}</span>
      </span>
    </div>
  );
}
