// One chart over time, with its legend, its values under the pointer, and zoom by dragging.
import type {VNode} from 'preact';
import {useEffect, useLayoutEffect, useRef, useState} from 'preact/hooks';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';

import {type Clock, type Range, amountText} from './axes';
import type {Plot, Series} from './series';

const DASHES = {band: undefined, outline: undefined, guarantee: [7, 4], maximum: [2, 3]};
const PIXELS_PER_TICK = 90;

export interface TimeAxis {
  clock: Clock;
  range: Range;
  /** Nothing stands for the whole run. */
  zoom: (range?: Range) => void;
}

interface Props {
  plot: Plot;
  type: string;
  top: number;
  height: number;
  axis: TimeAxis;
  title: string;
}

interface Pointer {
  index: number;
  left: number;
  top: number;
  isOnRight: boolean;
}

function useDarkness(): boolean {
  const [query] = useState(() => matchMedia('(prefers-color-scheme: dark)'));
  const [isDark, setDark] = useState(query.matches);
  useEffect(() => {
    query.onchange = () => setDark(query.matches);
    return () => void (query.onchange = null);
  }, []);
  return isDark;
}

function stacked({times, series}: Plot): uPlot.AlignedData {
  let below = times.map(() => 0);
  return [
    times,
    ...series.map(({look, values}) =>
      look === 'band' ? (below = below.map((sum, at) => sum + (values[at] ?? 0))) : values,
    ),
  ];
}

function optionsOf({plot, type, top, height, axis}: Props, host: HTMLElement): uPlot.Options {
  const style = getComputedStyle(host);
  const colour = (name: string): string => (name.startsWith('--') ? style.getPropertyValue(name) : name);
  const lines = {stroke: colour('--line'), width: 1};
  const common = {stroke: colour('--quiet'), font: `11px ${style.fontFamily}`, grid: lines, ticks: {...lines, size: 4}};
  const bands = plot.series.filter((one) => one.look === 'band').length;
  return {
    width: host.clientWidth,
    height,
    legend: {show: false},
    padding: [8, 24, 0, 0],
    scales: {x: {time: false, range: axis.range}, y: {range: [0, top]}},
    cursor: {
      y: false,
      points: {show: false},
      drag: {x: true, y: false, setScale: false},
      sync: {key: 'time'},
      // The step under the pointer, and not the nearest.
      dataIdx: (chart, _, index, time) => ((chart.data[0][index] ?? 0) > time ? Math.max(index - 1, 0) : index),
    },
    axes: [
      {
        ...common,
        size: 26,
        splits: (chart) => axis.clock.ticks(axis.range, chart.width / PIXELS_PER_TICK),
        values: (_, ticks) => ticks.map((at) => axis.clock.tick(at)),
      },
      {...common, size: 74, space: 28, values: (_, ticks) => ticks.map((value) => amountText(value, type))},
    ],
    series: [
      {},
      ...plot.series.map(({look, colour: name}) => ({
        stroke: colour(name),
        width: DASHES[look] ? 1.5 : 1,
        dash: DASHES[look],
        points: {show: false},
        fill: look === 'band' ? `${name}70` : undefined,
        paths: uPlot.paths.stepped?.({align: 1}),
      })),
    ],
    bands: Array.from({length: bands - 1}, (_, at) => ({series: [at + 2, at + 1]})),
  };
}

function Key({series: {look, colour}}: {series: Series}): VNode {
  return <span class={`key ${look}`} style={{color: colour.startsWith('--') ? `var(${colour})` : colour}} />;
}

function summaryOf({look, values}: Series, type: string): string {
  const [least = '', most = ''] = [Math.min(...values), Math.max(...values)].map((value) => amountText(value, type));
  return DASHES[look] && least !== most ? `${least} to ${most}` : most;
}

export function Chart(props: Props): VNode {
  const {plot, type, top, height, axis, title} = props;
  const host = useRef<HTMLDivElement>(null);
  const [pointer, setPointer] = useState<Pointer>();
  const isDark = useDarkness();

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const setCursor = ({cursor: {idxs, left = -1, top: below = 0}, over}: uPlot): void => {
      const index = idxs?.[1] ?? -1;
      const isOnRight = left > over.clientWidth / 2;
      setPointer(
        index < 0 || !over.matches(':hover') ? undefined : {index, left: over.offsetLeft + left, top: below, isOnRight},
      );
    };
    const setSelect = (chart: uPlot): void => {
      const {left, width} = chart.select;
      if (width > 4) axis.zoom([chart.posToVal(left, 'x'), chart.posToVal(left + width, 'x')]);
    };
    const hooks = {setCursor: [setCursor], setSelect: [setSelect]};
    const chart = new uPlot({...optionsOf(props, element), hooks}, stacked(plot), element);
    const sizes = new ResizeObserver(() => chart.setSize({width: element.clientWidth, height}));
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      chart.destroy();
      setPointer(undefined);
    };
  }, [plot, top, isDark, ...axis.range]);

  return (
    <figure class="chart">
      <figcaption>{title}</figcaption>
      <div class="canvas" style={{height: `${height}px`}} onDblClick={() => axis.zoom()}>
        <div ref={host} role="img" aria-label={`${title}. The legend has the highest values.`} />
        {pointer && (
          <div
            class={`tip ${pointer.isOnRight ? 'leftward' : ''}`}
            style={{left: `${pointer.left}px`, top: `${pointer.top}px`}}
          >
            <b>{axis.clock.instant(plot.times[pointer.index] ?? 0)}</b>
            {plot.series.map((one) => (
              <p>
                <Key series={one} />
                {one.name}
                <b>{amountText(one.values[pointer.index] ?? 0, type)}</b>
              </p>
            ))}
          </div>
        )}
      </div>
      <ul class="legend">
        {plot.series.map((one) => (
          <li>
            <Key series={one} />
            {one.name} <span class="quiet">{summaryOf(one, type)}</span>
          </li>
        ))}
      </ul>
    </figure>
  );
}
