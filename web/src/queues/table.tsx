// The queues as a list that folds, can be searched, and works by keyboard.
import type {ComponentChildren, JSX, VNode} from 'preact';
import {useLayoutEffect, useMemo, useRef, useState} from 'preact/hooks';

import {useChoice} from '../shared/choice';
import {queueColour} from '../shared/colours';
import {movedBy, useLongList} from '../shared/long_list';
import {Delta, Icon, Swatch} from '../shared/parts';
import {zoomFor} from './picture';
import {type Queue, type Scene, nearest} from './scene';

const ROW_PIXELS = 28;
/** The list starts with as many levels as fit in this many rows, and with the root's children in any case. */
const MOST_ROWS_AT_FIRST = 60;

/** What the workbench adds. */
export interface Editing {
  /** The CSS variable --controls has the width that it needs beside the capacity's text. */
  capacity: (queue: Queue, isSelected: boolean) => ComponentChildren;
  rowAttributes: (queue: Queue) => JSX.HTMLAttributes<HTMLDivElement>;
  actionOf: (key: string) => (() => void) | undefined;
}

function openDepth(root: Queue): number {
  let [depth, rows, level] = [1, 1 + root.children.length, root.children];
  for (; (level = level.flatMap((queue) => queue.children)).length > 0; ++depth) {
    if ((rows += level.length) > MOST_ROWS_AT_FIRST) return depth;
  }
  return Infinity;
}

const matches = (queue: Queue, sought: string): boolean => queue.path.toLowerCase().includes(sought);

/** A search shows its matches with the queues above them. */
function listed(queue: Queue, sought: string, isOpen: (queue: Queue) => boolean): Queue[] {
  const below = sought || isOpen(queue) ? queue.children.flatMap((child) => listed(child, sought, isOpen)) : [];
  return below.length > 0 || matches(queue, sought) ? [queue, ...below] : [];
}

/** In characters. No column narrows again, so that a slider stays under the pointer. */
function widthsOf(scene: Scene, least: number[]): number[] {
  const widths = [...least];
  for (const {after, before, movement} of scene.byPath.values()) {
    const {capacity, min, max} = after ?? before ?? {};
    [capacity, min, max, movement && `▲ ${movement.relative}`].forEach(
      (text = '', at) => (widths[at] = Math.max(widths[at] ?? 0, text.length)),
    );
  }
  return widths;
}

function Movement({queue}: {queue: Queue}): VNode | null {
  if (!queue.after) return <span class="loss">removed</span>;
  if (!queue.before) return <span class="gain">new</span>;
  return queue.movement ? (
    <span title={`It was ${queue.before.min}`}>
      <Delta direction={queue.movement.direction}>{queue.movement.relative}</Delta>
    </span>
  ) : null;
}

function Name({
  queue,
  isOpen,
  canMove,
  onFold,
}: {
  queue: Queue;
  isOpen: boolean;
  canMove: boolean;
  onFold: () => void;
}): VNode {
  const problem = queue.problems[0] ?? (isOpen ? undefined : queue.problemBelow);
  return (
    <div role="gridcell" class="name" style={{'--depth': queue.depth}} title={queue.path} draggable={canMove}>
      <span class="fold" onClick={onFold}>
        {queue.children.length > 0 && <Icon name={isOpen ? 'down' : 'right'} />}
      </span>
      <Swatch colour={queueColour(queue.path)} />
      <span class="cut">{queue.name}</span>
      {problem && <Icon name={problem.severity} label={`${problem.severity}: ${problem.message}`} />}
      {queue.stopped && <span class="tag">stopped</span>}
    </div>
  );
}

export function QueueTable({
  scene,
  editing,
  tools,
}: {
  scene: Scene;
  editing?: Editing;
  tools?: ComponentChildren;
}): VNode {
  const choice = useChoice();
  const selected = nearest(scene, choice.queue);
  const [search, setSearch] = useState('');
  const [folds, setFolds] = useState(new Map<string, boolean>());
  const sought = search.trim().toLowerCase();
  const depth = useMemo(() => openDepth(scene.root), [scene]);
  const isOpen = (queue: Queue): boolean => queue.children.length > 0 && (folds.get(queue.path) ?? queue.depth < depth);
  const queues = useMemo(() => listed(scene.root, sought, isOpen), [scene, sought, folds]);
  const widths = useRef([8, 9, 9, 9]);
  widths.current = useMemo(() => widthsOf(scene, widths.current), [scene]);
  const hasChanges = scene.hasBefore || editing !== undefined;
  const columns = widths.current
    .slice(0, hasChanges ? 4 : 3)
    .map((width, column) => `calc(${width}ch + 14px${column === 0 ? ' + var(--controls, 0px)' : ''})`);
  const at = queues.indexOf(selected);
  const list = useLongList(queues.length, ROW_PIXELS, at, `${selected.path} ${sought}`);

  useLayoutEffect(() => {
    const opened = new Map(folds);
    for (let above = selected.parent; above; above = above.parent) opened.set(above.path, true);
    setFolds(opened);
    if (at < 0) setSearch('');
  }, [selected.path]);

  const select = (queue: Queue | undefined, passing = true): void =>
    queue && choice.choose({queue: queue.path}, passing);
  const fold = (queue: Queue): void => setFolds(new Map(folds).set(queue.path, !isOpen(queue)));

  function onKey(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.altKey || event.ctrlKey || event.metaKey) return;
    const to = movedBy(event.key, at, queues.length);
    const action =
      to !== undefined
        ? () => select(queues[to])
        : (new Map([
            ['ArrowRight', () => (isOpen(selected) ? select(queues[at + 1]) : fold(selected))],
            ['ArrowLeft', () => (isOpen(selected) ? fold(selected) : select(selected.parent))],
            ['Enter', () => choice.choose({zoom: zoomFor(selected)})],
            ['Escape', () => choice.choose({zoom: 'root'})],
          ]).get(event.key) ?? editing?.actionOf(event.key));
    if (action) event.preventDefault();
    action?.();
  }

  function onSearchKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
    const isNamed = (queue: Queue): boolean => [queue.name, queue.path].some((one) => one.toLowerCase() === sought);
    const match = queues.find(isNamed) ?? queues.find((queue) => matches(queue, sought));
    if (!match) return;
    event.preventDefault();
    select(match, false);
    list.scroller.current?.focus();
  }

  function row(queue: Queue, position: number): VNode {
    const cell = queue.after ?? queue.before;
    const isShownOpen = queues[position + 1]?.parent === queue;
    const isListedTwice = scene.byPath.get(queue.path) !== queue;
    return (
      <div
        key={isListedTwice ? position : queue.path}
        id={`queue-${position}`}
        role="row"
        data-path={queue.path}
        class={queue.after ? 'row' : 'row removed'}
        style={{top: `${position * ROW_PIXELS}px`, height: `${ROW_PIXELS}px`}}
        aria-level={queue.depth + 1}
        aria-rowindex={position + 2}
        aria-selected={queue === selected}
        aria-expanded={queue.children.length > 0 ? isShownOpen : undefined}
        onClick={() => select(queue, false)}
        {...editing?.rowAttributes(queue)}
      >
        <Name
          queue={queue}
          isOpen={isShownOpen}
          onFold={() => fold(queue)}
          canMove={Boolean(editing && queue.parent && queue.after)}
        />
        <div role="gridcell" class="figure capacity">
          {editing?.capacity(queue, queue === selected) ?? cell?.capacity}
        </div>
        <div role="gridcell" class="figure min">
          {cell?.min}
        </div>
        <div role="gridcell" class="figure max">
          {cell?.max}
        </div>
        {hasChanges && (
          <div role="gridcell" class="figure change">
            {scene.hasBefore && <Movement queue={queue} />}
          </div>
        )}
      </div>
    );
  }

  return (
    <div class="queue-table">
      <div class="line">
        <input
          type="search"
          id="find"
          placeholder="Find a queue"
          aria-label="Find a queue"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
          onKeyDown={onSearchKey}
        />
        {tools}
      </div>
      <div
        id="list"
        class="long-list"
        role="treegrid"
        aria-label="Queues"
        tabIndex={0}
        aria-rowcount={queues.length + 1}
        aria-activedescendant={at < 0 ? undefined : `queue-${at}`}
        ref={list.scroller}
        onScroll={list.onScroll}
        onKeyDown={onKey}
        style={{'--figures': columns.join(' ')}}
      >
        <div class="sized">
          <div role="row" class="heading" style={{height: `${ROW_PIXELS}px`}}>
            {['Queue', 'Capacity', 'Guarantee', 'Maximum', ...(hasChanges ? ['Change'] : [])].map((title, column) => (
              <div key={title} role="columnheader" class={column > 0 ? 'figure' : 'name'}>
                <small>{title}</small>
              </div>
            ))}
          </div>
          <div class="rows" role="rowgroup" style={{height: `${queues.length * ROW_PIXELS}px`}}>
            {list.drawn.map((position) => queues[position] && row(queues[position], position))}
          </div>
        </div>
        {queues.length === 0 && <p class="quiet">No queue has that in its path.</p>}
      </div>
    </div>
  );
}
