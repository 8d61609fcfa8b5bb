// Carries the editor's changes over to a file's own text, whose line ends and byte-order mark the editor lacks.
import type {ChangeSet, Text} from '@codemirror/state';

import {BYTE_ORDER_MARK, LINE_END} from '../engine/protocol';

/** `shown` is the editor's text of `raw` before the changes. A new line ends as the one that it is typed in. */
export function applied(raw: string, shown: Text, changes: ChangeSet): string {
  const ends = raw.matchAll(LINE_END);
  let [number, start, end] = [1, BYTE_ORDER_MARK.test(raw) ? 1 : 0, ends.next().value];
  let lineEnd = end?.[0] ?? '\n';
  const offsetOf = (position: number): number => {
    const line = shown.lineAt(position);
    for (; end && number < line.number; ++number) {
      [start, end] = [end.index + end[0].length, ends.next().value];
      lineEnd = end?.[0] ?? lineEnd;
    }
    return start + position - line.from;
  };
  let [made, copied] = ['', 0];
  changes.iterChanges((from, to, _, __, inserted) => {
    made += raw.slice(copied, offsetOf(from)) + inserted.sliceString(0, inserted.length, lineEnd);
    copied = offsetOf(to);
  });
  return made + raw.slice(copied);
}
