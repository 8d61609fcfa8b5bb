// A simulation, or one before and one after a change, for the chosen queue.
import type {VNode} from 'preact';
import {useMemo, useState} from 'preact/hooks';

import type {Goal, Run, Simulation} from '../data';
import {Goals} from '../findings/verdict';
import {useScene} from '../queues/scene';
import {useChoice} from '../shared/choice';
import {IconButton, Status} from '../shared/parts';
import {Clock, type Range} from './axes';
import {Chart, type TimeAxis} from './chart';
import {plotsOf, topOf} from './series';
import {Costs, Times} from './tables';
import {Timeline} from './timeline';

const SHORTEST_RANGE = 10;

function useTimeAxis(simulation: Simulation): TimeAxis & {isZoomed: boolean} {
  const [zoomed, setZoomed] = useState<{of: Simulation; range: Range}>();
  const until = Math.max(simulation.after.until, simulation.before?.until ?? 0, 1);
  const range: Range = zoomed?.of === simulation ? zoomed.range : [0, until];
  const zoom = ([from, to]: Range = [0, until]): void => {
    const length = Math.min(Math.max(to - from, SHORTEST_RANGE), until);
    const start = Math.min(Math.max(from, 0), until - length);
    setZoomed({of: simulation, range: [start, start + length]});
  };
  return {clock: new Clock(simulation.start), range, zoom, isZoomed: range[1] - range[0] < until};
}

function ZoomButtons({
  axis: {
    range: [from, to],
    zoom,
    isZoomed,
  },
}: {
  axis: ReturnType<typeof useTimeAxis>;
}): VNode {
  const move = (left: number, right: number) => (): void => zoom([from + left * (to - from), to + right * (to - from)]);
  return (
    <div class="zoom push">
      <span class="quiet">Drag on a chart to zoom</span>
      <IconButton name="left" label="Earlier" disabled={!isZoomed} onClick={move(-0.5, -0.5)} />
      <IconButton name="right" label="Later" disabled={!isZoomed} onClick={move(0.5, 0.5)} />
      <IconButton name="plus" label="Zoom in" onClick={move(0.25, -0.25)} />
      <IconButton name="minus" label="Zoom out" disabled={!isZoomed} onClick={move(-0.5, 0.5)} />
      <button type="button" disabled={!isZoomed} onClick={() => zoom()}>
        Whole run
      </button>
    </div>
  );
}

function Charts({sides, axis}: {sides: [string, Run][]; axis: TimeAxis}): VNode {
  const {queue, label, type} = useChoice();
  const scene = useScene();
  const plots = useMemo(
    () => sides.map(([, run]) => plotsOf(run, queue, label, type, (path) => scene?.byPath.has(path) ?? true)),
    [sides, queue, label, type],
  );
  const drawn = plots.filter((one) => one !== undefined);
  return (
    <div class="halves">
      {sides.map(([side], at) => {
        const plot = plots[at];
        return (
          <div key={side} class="stack usage">
            {!plot ? (
              <p class="quiet">
                {side}
                {queue} asked for nothing on this label.
              </p>
            ) : (
              <>
                <Chart
                  title={`${side}Usage against guarantee and maximum`}
                  plot={plot.usage}
                  height={200}
                  top={topOf(drawn.map((one) => one.usage))}
                  type={type}
                  axis={axis}
                />
                <Chart
                  title={`${side}Pending demand`}
                  plot={plot.pending}
                  height={110}
                  top={topOf(drawn.map((one) => one.pending))}
                  type={type}
                  axis={axis}
                />
              </>
            )}
          </div>
        );
      })}
    </div>
  );
}

export function SimulationView({simulation, goals}: {simulation: Simulation; goals: Goal[]}): VNode {
  const {queue, label, choose} = useChoice();
  const axis = useTimeAxis(simulation);
  const {before, after, whyNotBefore} = simulation;
  const sides = useMemo(
    (): [string, Run][] =>
      before
        ? [
            ['Before: ', before],
            ['After: ', after],
          ]
        : [['', after]],
    [simulation],
  );
  const queues = useMemo(
    () => [...new Set([queue, ...sides.flatMap(([, run]) => run.curves.map((curve) => curve.queue))])].sort(),
    [sides, queue],
  );
  return (
    <div class="stack simulation">
      <div class="quiet">
        {sides.map(([side, run]) => (
          <p>
            {side}
            {run.summary} {run.overdrafts.join(' ')}
          </p>
        ))}
      </div>
      {whyNotBefore && <Status kind="warning">The old configuration was not simulated: {whyNotBefore}</Status>}
      {goals.length > 0 && <Goals goals={goals} />}
      <div class="line">
        <label>
          Queue
          <select name="charted" value={queue} onChange={(event) => choose({queue: event.currentTarget.value})}>
            {queues.map((path) => (
              <option key={path}>{path}</option>
            ))}
          </select>
          {label && <span>on {label}</span>}
        </label>
        <ZoomButtons axis={axis} />
      </div>
      <Charts sides={sides} axis={axis} />
      <Timeline simulation={simulation} queue={queue} axis={axis} />
      <h3>Times by queue</h3>
      <Times simulation={simulation} />
      <div class="halves">
        {sides.map(([side, run]) => (
          <div class="stack">
            <h3>{side}What applications waited for</h3>
            <Costs run={run} />
          </div>
        ))}
      </div>
    </div>
  );
}
