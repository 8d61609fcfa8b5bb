// The queue tree as rows of cells, each as wide as its guarantee, under its parent.
import type {VNode} from 'preact';
import {useMemo} from 'preact/hooks';

import {useChoice} from '../shared/choice';
import {queueColour} from '../shared/colours';
import {Icon, counted} from '../shared/parts';
import {type Queue, type Scene, type Side, isWithin, nearest} from './scene';

/** Of the whole width. Thinner siblings are drawn as one cell. */
const THINNEST = 0.004;
const THINNEST_WITH_TEXT = 0.04;

interface Placed {
  queue: Queue;
  left: number;
  width: number;
  row: number;
  /** If it stands for several of that queue's children. */
  crowd?: Queue[];
}

/** The sums of its children's guarantees of each kind. */
function childSums(queue: Queue, side: Side): {amounts: number; shares: number} {
  const sums = {amounts: 0, shares: 0};
  for (const {[side]: cell} of queue.children) sums[cell?.isAmount ? 'amounts' : 'shares'] += cell?.amount ?? 0;
  return sums;
}

/** What its cell stands for. A share of an unknown cluster is as large as the amounts in it. */
function extentOf(queue: Queue, side: Side): {extent: number; isAmount: boolean} {
  const {amount = 0, isAmount = true} = queue[side] ?? {};
  const {amounts, shares} = childSums(queue, side);
  return !isAmount && amounts > 0 && shares === 0 ? {extent: amounts, isAmount: true} : {extent: amount, isAmount};
}

/** Amounts and shares have no common scale, and get half each. */
function place(cells: Placed[], side: Side, {queue, left, width, row}: Placed): Placed[] {
  if (!(width > 0 && left < 1)) return cells;
  cells.push({queue, left, width: Math.min(width, 1 - left), row});
  const {amounts, shares} = childSums(queue, side);
  const {extent} = extentOf(queue, side);
  let thin: Placed[] = [];
  const addThin = (): void => {
    const [first, second] = thin;
    const all = thin.reduce((sum, one) => sum + one.width, 0);
    if (first) cells.push(second ? {...first, queue, width: all, crowd: thin.map((one) => one.queue)} : first);
    thin = [];
  };
  for (const child of queue.children) {
    const {amount = 0, isAmount = true} = child[side] ?? {};
    const part = (width * amount) / (amounts > 0 && shares > 0 ? 2 * (isAmount ? amounts : shares) : extent);
    const cell = {queue: child, left, width: part, row: row + 1};
    if (part >= THINNEST) {
      addThin();
      place(cells, side, cell);
    } else if (part > 0 && left < 1) thin.push(cell);
    left += part || 0;
  }
  addThin();
  return cells;
}

function wordsOf({queue, crowd}: Placed, side: Side): {title: string; name: string; figure?: string} {
  if (crowd) {
    const name = counted(crowd.length, 'queue');
    return {title: `${name} in ${queue.path}: too thin to tell apart`, name};
  }
  const {min, max} = queue[side] ?? {};
  return {title: `${queue.path}: ${min}, at most ${max}`, name: queue.name, figure: min};
}

/** A leaf is shown among its siblings. */
export const zoomFor = (queue: Queue): string => (queue.children.length > 0 ? queue : (queue.parent ?? queue)).path;

function Cells({top, side, width, selected}: {top: Queue; side: Side; width: number; selected: string}): VNode {
  const {choose} = useChoice();
  const cells = useMemo(() => place([], side, {queue: top, left: 0, width, row: 0}), [top, side, width]);
  if (cells.length === 0) return <p class="quiet">{top.path} is guaranteed none of this resource on this label.</p>;
  const rows = cells.reduce((most, cell) => Math.max(most, cell.row + 1), 0);
  return (
    <div
      class={`picture ${side}`}
      style={{'--rows': rows}}
      role="img"
      aria-label={`The guarantees under ${top.path}; the list of queues has the same figures`}
    >
      {cells.map((cell) => {
        const {queue, left, width: size, row, crowd} = cell;
        const own = crowd ?? [queue];
        const problem = side === 'after' ? own.find((one) => one.problems.length > 0)?.problems[0] : undefined;
        const isChosen = own.some(({path}) => path === selected);
        const {title, name, figure} = wordsOf(cell, side);
        return (
          <div
            title={problem ? `${title}\n${problem.message}` : title}
            class={`cell ${problem?.severity ?? ''} ${crowd ? 'crowd' : ''} ${isChosen ? 'chosen' : ''}`}
            style={{left: `${100 * left}%`, width: `${100 * size}%`, '--row': row, '--hue': queueColour(queue.path)}}
            onClick={() => choose({queue: queue.path})}
            onDblClick={() => choose({zoom: zoomFor(queue)})}
          >
            {size >= THINNEST_WITH_TEXT && (
              <>
                {problem && <Icon name={problem.severity} />}
                <b>{name}</b>
                <span>{figure}</span>
              </>
            )}
          </div>
        );
      })}
    </div>
  );
}

/** Before and after a change, both are to one scale, unless one has amounts where the other has shares. */
export function Picture({scene}: {scene: Scene}): VNode {
  const {queue, zoom, choose} = useChoice();
  const selected = nearest(scene, queue).path;
  const top = nearest(scene, isWithin(selected, zoom) ? zoom : 'root');
  const sides: Side[] = scene.hasBefore ? ['before', 'after'] : ['after'];
  const extents = sides.map((side) => extentOf(top, side));
  const haveOneScale = extents.every(({isAmount}) => isAmount === extents[0]?.isAmount);
  const widthOf = (side: Side): number => {
    const {extent} = extentOf(top, side);
    return extent / (haveOneScale ? Math.max(...extents.map((one) => one.extent)) : extent);
  };
  return (
    <div class="pictures">
      {top.parent && (
        <p class="quiet">
          Zoomed to {top.path}.{' '}
          <button type="button" class="link" onClick={() => choose({zoom: top.parent?.path})}>
            Zoom out
          </button>
        </p>
      )}
      {sides.map((side) => (
        <div key={side} class="side">
          {scene.hasBefore && <span class="quiet">{side === 'before' ? 'Before' : 'After'}</span>}
          <Cells top={top} side={side} width={widthOf(side)} selected={selected} />
        </div>
      ))}
    </div>
  );
}
