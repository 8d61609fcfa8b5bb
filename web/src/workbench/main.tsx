// The workbench.
import {type VNode, render} from 'preact';
import {useEffect, useLayoutEffect, useRef} from 'preact/hooks';

import '../components.css';
import {type Choice, ChoiceContext, FRESH_CHOICE, inAddress, useAddress} from '../shared/choice';
import {Desk} from './desk';
import {Engine} from './engine/client';
import './source/source.css';
import {Start} from './start';
import {bench, useBench} from './work/bench';
import {isForTyping, useIncoming} from './work/incoming';
import './workbench.css';

/** The address names the open work, and Back opens the one that it names. */
function useWorkInAddress({work: named, choose}: Choice): void {
  const {id, history} = bench;
  const shown = useRef(history);
  useLayoutEffect(() => {
    // A work that takes a new id stays as it is shown.
    if (id !== named)
      choose(shown.current === history ? {work: id} : {...FRESH_CHOICE, work: id}, shown.current === history);
    shown.current = history;
  }, [id]);
  useEffect(() => {
    if (named !== bench.id && named === inAddress().work) void (named ? bench.resume(named) : bench.open(undefined));
  }, [named]);
}

function Workbench(): VNode {
  useBench();
  const choice = useAddress();
  const isDropping = useIncoming();
  useWorkInAddress(choice);
  const {work, history} = bench;
  useEffect(() => void (document.title = `${work ? `${work.title} - ` : ''}capsched workbench`), [work?.title]);
  return (
    <ChoiceContext.Provider value={choice}>
      {work ? <Desk key={history} work={work} /> : <Start />}
      {isDropping && <div class="dropping">Drop a configuration, a cluster file, a policy or a log</div>}
    </ChoiceContext.Provider>
  );
}

function onKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y')) return;
  // A field undoes its own typing, until that is committed.
  const {target} = event;
  if (target instanceof Element && (target.closest('dialog') ?? (isForTyping(target) && !target.matches('.committed'))))
    return;
  event.preventDefault();
  bench.step(key === 'y' || event.shiftKey ? 'redo' : 'undo');
}

addEventListener('keydown', onKey);
addEventListener('beforeunload', (event) => void (bench.saving !== 'saved' && event.preventDefault()));
// For scripts that run the program in the page, such as the tests.
Object.assign(window, {capsched: {Engine}});

const {work: named} = inAddress();
void (named ? bench.resume(named) : Promise.resolve()).then(() => render(<Workbench />, document.body));
