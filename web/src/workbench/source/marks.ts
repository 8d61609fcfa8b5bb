// What the editor draws over its text: masks on what may be a secret, and the lines that differ from the original.
import {Chunk} from '@codemirror/merge';
import {Compartment, type EditorState, type Extension, StateEffect, StateField, type Text} from '@codemirror/state';
import {Decoration, type DecorationSet, EditorView, WidgetType} from '@codemirror/view';

import type {TextFile} from '../engine/protocol';

export const DIFF_LIMITS = {scanLimit: 2000, timeout: 20};

/** Decorations that move with the text, until an effect replaces them. */
function decorations(): [StateField<DecorationSet>, (marks: DecorationSet) => StateEffect<DecorationSet>] {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, {effects, changes}) => effects.find((one) => one.is(replace))?.value ?? marks.map(changes),
  });
  return [field, (marks) => replace.of(marks)];
}

const [masks, replaceMasks] = decorations();
const [changedLines, replaceChangedLines] = decorations();

class Mask extends WidgetType {
  toDOM(view: EditorView): HTMLElement {
    const chip = Object.assign(document.createElement('span'), {
      className: 'mask',
      textContent: '•••',
      title: 'The scheduler does not read this, and it may hold a secret. Click to show it.',
    });
    chip.onclick = () => {
      const at = view.posAtDOM(chip);
      view.dispatch({effects: replaceMasks(view.state.field(masks).update({filter: (from) => from !== at}))});
    };
    return chip;
  }
}

const MASK = Decoration.replace({widget: new Mask()});
const CHANGED = Decoration.line({class: 'changed'});
const masking = new Compartment();
const MASKING: Extension = [
  EditorView.decorations.from(masks),
  EditorView.atomicRanges.of((view) => view.state.field(masks)),
];

export const marks: Extension = [masks, masking.of(MASKING), changedLines, EditorView.decorations.from(changedLines)];

export const setHidden = (hidden: TextFile['hidden']): StateEffect<DecorationSet> =>
  replaceMasks(Decoration.set(hidden.map(([from, to]) => MASK.range(from, to))));

export const showHidden = (shows: boolean): StateEffect<unknown> => masking.reconfigure(shows ? [] : MASKING);

export function hiddenIn(state: EditorState): TextFile['hidden'] {
  const hidden: TextFile['hidden'] = [];
  state.field(masks).between(0, state.doc.length, (from, to) => void (from < to && hidden.push([from, to])));
  return hidden.sort(([a], [b]) => a - b);
}

export function markChanges(original: Text, now: Text): StateEffect<DecorationSet> {
  const starts = new Set<number>();
  for (const {fromB, endB} of Chunk.build(original, now, DIFF_LIMITS)) {
    const [first, last] = [fromB, endB].map((at) => now.lineAt(Math.min(at, now.length)).number) as [number, number];
    for (let line = first; line <= last; ++line) starts.add(now.line(line).from);
  }
  return replaceChangedLines(
    Decoration.set(
      [...starts].map((from) => CHANGED.range(from)),
      true,
    ),
  );
}
