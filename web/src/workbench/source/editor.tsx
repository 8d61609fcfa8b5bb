// One file in CodeMirror. Undo is the workbench's, so the editor keeps none.
import {defaultKeymap} from '@codemirror/commands';
import {xml} from '@codemirror/lang-xml';
import {HighlightStyle, syntaxHighlighting} from '@codemirror/language';
import {type Diagnostic as Lint, lintGutter, lintKeymap, setDiagnostics} from '@codemirror/lint';
import {diff} from '@codemirror/merge';
import {search, searchKeymap} from '@codemirror/search';
import {type Extension, Text, Transaction} from '@codemirror/state';
import {EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers} from '@codemirror/view';
import {tags} from '@lezer/highlight';
import type {VNode} from 'preact';
import {useEffect, useLayoutEffect, useMemo, useRef} from 'preact/hooks';

import type {Diagnostic} from '../../data';
import {type TextFile, forEditor} from '../engine/protocol';
import {DIFF_LIMITS, hiddenIn, markChanges, marks, setHidden, showHidden} from './marks';
import {applied} from './raw_text';

/** After a pause this long, typing is a new step of undo. */
const BURST_MS = 1000;
const MOST_MARKED = 500;

/** Each object is one wish to see a line. */
export interface Reveal {
  file: string;
  line: number;
  takesFocus: boolean;
}

interface Props {
  path: string;
  file: TextFile;
  original: TextFile | undefined;
  /** Nothing while they are of an earlier text. */
  diagnostics: Diagnostic[] | undefined;
  reveal: Reveal | undefined;
  showsHidden: boolean;
  onChange: (file: TextFile, gesture: unknown) => void;
  onMend: () => void;
}

const HIGHLIGHTING = syntaxHighlighting(
  HighlightStyle.define([
    {tag: [tags.tagName, tags.angleBracket, tags.processingInstruction, tags.attributeName], class: 'markup'},
    {tag: [tags.attributeValue, tags.character], class: 'literal'},
    {tag: tags.comment, class: 'comment'},
  ]),
);

const extensionsFor = (path: string): Extension => [
  lineNumbers(),
  lintGutter(),
  highlightActiveLine(),
  highlightSpecialChars(),
  search({top: true}),
  marks,
  keymap.of([...defaultKeymap, ...searchKeymap, ...lintKeymap]),
  EditorView.lineWrapping,
  path.endsWith('.xml') ? [xml({autoCloseTags: false}), HIGHLIGHTING] : [],
  EditorView.contentAttributes.of({'aria-label': `The text of ${path}`}),
];

function lintsOf({path, diagnostics = [], onMend}: Props, text: Text): Lint[] {
  return diagnostics
    .filter((one) => one.shown)
    .slice(0, MOST_MARKED)
    .flatMap((diagnostic) => {
      const {severity, code, message, fix, mendable, places} = diagnostic;
      return places
        .filter(({file, line}) => file === path && line > 0 && line <= text.lines)
        .map((place) => {
          const line = text.line(place.line);
          return {
            from: line.to - line.text.trimStart().length,
            to: line.to,
            source: code,
            severity: severity === 'note' ? 'info' : severity,
            message: fix ? `${message}\nFix: ${fix}` : message,
            actions: mendable ? [{name: 'Fix', apply: onMend}] : [],
          };
        });
    });
}

/** Changes only what differs, so that the reader keeps their place. */
function replaceText(view: EditorView, file: TextFile): void {
  const text = forEditor(file.text);
  const changes = diff(view.state.doc.toString(), text, DIFF_LIMITS);
  view.dispatch({
    changes: changes.map(({fromA, toA, fromB, toB}) => ({from: fromA, to: toA, insert: text.slice(fromB, toB)})),
    effects: setHidden(file.hidden),
    annotations: Transaction.remote.of(true),
    ...(view.hasFocus && changes[0] && {selection: {anchor: changes[0].toB}, scrollIntoView: true}),
  });
}

export function Editor(props: Props): VNode {
  const {path, file, original, diagnostics, reveal, showsHidden} = props;
  const host = useRef<HTMLDivElement>(null);
  const state = useRef({props, file, view: undefined as EditorView | undefined, burst: {at: 0}}).current;
  state.props = props;

  useLayoutEffect(() => {
    const onUpdate = EditorView.updateListener.of((update) => {
      if (!update.docChanged || update.transactions.some((one) => one.annotation(Transaction.remote))) return;
      const text = applied(state.file.text, update.startState.doc, update.changes);
      state.file = {...state.file, text, hidden: hiddenIn(update.state)};
      if (performance.now() - state.burst.at > BURST_MS) state.burst = {at: 0};
      state.burst.at = performance.now();
      state.props.onChange(state.file, state.burst);
    });
    const view = (state.view = new EditorView({
      doc: forEditor(file.text),
      extensions: [extensionsFor(path), onUpdate],
      parent: host.current!,
    }));
    view.dispatch({effects: setHidden(file.hidden)});
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    if (state.view && file !== state.file) replaceText(state.view, (state.file = file));
  }, [file]);

  useLayoutEffect(() => state.view?.dispatch({effects: showHidden(showsHidden)}), [showsHidden]);

  const originalText = useMemo(() => original && Text.of(forEditor(original.text).split('\n')), [original]);
  useEffect(() => {
    const {view} = state;
    if (!view || !diagnostics || file !== state.file) return;
    view.dispatch(setDiagnostics(view.state, lintsOf(props, view.state.doc)), {
      effects: originalText ? markChanges(originalText, view.state.doc) : [],
    });
  }, [diagnostics]);

  useLayoutEffect(() => {
    const {view} = state;
    if (!view || reveal?.file !== path || reveal.line < 1 || reveal.line > view.state.doc.lines) return;
    const {from} = view.state.doc.line(reveal.line);
    view.dispatch({selection: {anchor: from}});
    view.scrollDOM.scrollTop = view.lineBlockAt(from).top - view.scrollDOM.clientHeight / 3;
    if (!reveal.takesFocus) return;
    view.focus();
    view.dispatch({effects: EditorView.scrollIntoView(from, {y: 'center'})});
  }, [reveal]);

  return <div class="editor" ref={host} />;
}
