// A scrolling list of rows of one height, of which only those in sight are drawn.
import type {RefObject} from 'preact';
import {useLayoutEffect, useRef, useState} from 'preact/hooks';

const SPARE_ROWS = 8;
const PAGE_ROWS = 12;

export interface LongList {
  scroller: RefObject<HTMLDivElement>;
  onScroll: () => void;
  /** The positions to draw. The current row is always among them, so that it keeps the focus. */
  drawn: number[];
}

/** `current` is kept in sight whenever `name`, which tells it from other rows, changes. The heading is a row high. */
export function useLongList(count: number, height: number, current: number, name: unknown): LongList {
  const scroller = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  useLayoutEffect(() => {
    const list = scroller.current;
    if (!list || current < 0) return;
    list.scrollTop = Math.min(Math.max(list.scrollTop, (current + 2) * height - list.clientHeight), current * height);
  }, [name, current >= 0]);
  const from = Math.max(Math.min(first, count - 1) - SPARE_ROWS, 0);
  const to = Math.min(from + Math.ceil(screen.height / height) + 2 * SPARE_ROWS, count);
  const drawn = Array.from({length: to - from}, (_, at) => from + at);
  if (current >= 0 && current < from) drawn.unshift(current);
  if (current >= to) drawn.push(current);
  return {scroller, drawn, onScroll: () => setFirst(Math.floor((scroller.current?.scrollTop ?? 0) / height))};
}

/** Where a key moves in a list, if it does. */
export function movedBy(key: string, at: number, count: number): number | undefined {
  const steps = new Map([
    ['ArrowDown', 1],
    ['ArrowUp', -1],
    ['PageDown', PAGE_ROWS],
    ['PageUp', -PAGE_ROWS],
    ['Home', -count],
    ['End', count],
  ]).get(key);
  return steps === undefined ? undefined : Math.min(Math.max(at + steps, 0), count - 1);
}
