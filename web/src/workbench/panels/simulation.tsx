// Plays a log or a workload on the original and on the edited configuration.
import type {VNode} from 'preact';
import {useEffect} from 'preact/hooks';

import {Diagnostics} from '../../findings/diagnostics';
import {Icon, Status, counted} from '../../shared/parts';
import {SimulationView} from '../../simulation/simulation';
import type {View} from '../engine/replies';
import {FileButton} from '../work/incoming';
import {type Work, playedFiles} from '../work/work';
import type {RunOptions, Runs} from './use_runs';

const QUESTIONS = [
  ['from', 'From', '09:00'],
  ['to', 'To', '11:00'],
  ['until', 'Stop at', '2h'],
  ['scale', 'Scale', '1.5'],
  ['renamed', 'Renamed', 'old=new'],
] as const;

function Options({runs: {options, setOptions}}: {runs: Runs}): VNode {
  const set =
    (name: keyof RunOptions) =>
    (event: {currentTarget: {value: string}}): void =>
      setOptions({...options, [name]: event.currentTarget.value});
  return (
    <div class="line push">
      <label>
        Scheduler
        <select name="scheduler" value={options.scheduler ?? ''} onChange={set('scheduler')}>
          <option value="">as configured</option>
          <option>stock</option>
          <option>capsched</option>
        </select>
      </label>
      {QUESTIONS.map(([name, title, example]) => (
        <label key={name}>
          {title}
          <input
            name={name}
            size={example.length + 1}
            placeholder={example}
            value={options[name] ?? ''}
            onInput={set(name)}
          />
        </label>
      ))}
    </div>
  );
}

function Result({
  work,
  view,
  runs: {result, options, progress},
}: {
  work: Work;
  view: View | undefined;
  runs: Runs;
}): VNode | null {
  if (!result?.view.simulation) return null;
  const isStale = result.work !== work || result.options !== options;
  const known = new Set(view?.diagnostics.map(({code}) => code));
  const ofRun = result.view.diagnostics.filter(({code, shown}) => shown && !known.has(code));
  // A warning bears on how to read the charts.
  const warnings = ofRun.filter(({severity}) => severity === 'warning');
  const others = ofRun.filter(({severity}) => severity !== 'warning');
  return (
    <>
      {isStale && !progress && (
        <Status kind="note" id="stale">
          This is from before your last change. Simulate again.
        </Status>
      )}
      {result.tuning && (
        <details open>
          <summary>What the search found</summary>
          <pre class="wide">{result.tuning}</pre>
        </details>
      )}
      {warnings.length > 0 && <Diagnostics diagnostics={warnings} />}
      <SimulationView simulation={result.view.simulation} goals={result.view.goals} />
      {others.length > 0 && <Diagnostics diagnostics={others} />}
    </>
  );
}

export function SimulationPanel(props: {work: Work; view: View | undefined; runs: Runs}): VNode {
  const {work, runs} = props;
  const workload = playedFiles(work);
  useEffect(() => void (workload.length > 0 && !runs.result && !runs.progress && runs.simulate()), []);
  if (workload.length === 0) {
    return (
      <div class="line">
        <FileButton role="workload">Choose a log or a workload…</FileButton>
        <span class="quiet">
          Or drop one on the page. A ResourceManager's log may be gzipped, and in several files.
        </span>
      </div>
    );
  }
  return (
    <div class="stack" id="simulation">
      <div class="line">
        <button type="button" class="primary" onClick={runs.simulate}>
          <Icon name="play" />
          Simulate
        </button>
        <button
          type="button"
          disabled={!work.given.policy}
          onClick={runs.tune}
          title="Searches for settings that meet the policy's goals, and applies them"
        >
          Tune
        </button>
        <FileButton role="workload">
          {workload.length > 1 ? counted(workload.length, 'log') : workload[0]?.name}
        </FileButton>
        <Options runs={runs} />
      </div>
      <Result {...props} />
    </div>
  );
}
