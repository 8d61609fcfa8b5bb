// The series of a queue's charts, from the curves of a run.
import type {Curve, Run} from '../data';
import {queueColour} from '../shared/colours';
import {unitOf} from './axes';

const MOST_BANDS = 8;
const OTHERS_COLOUR = '#9aa3b2';

export interface Series {
  name: string;
  /** A CSS colour, or a variable's name. */
  colour: string;
  /** Bands are stacked, and an outline is the line above them. */
  look: 'band' | 'outline' | 'guarantee' | 'maximum';
  values: number[];
}

export interface Plot {
  /** Each value holds from its time until the next. */
  times: number[];
  series: Series[];
}

const sum = (amounts: number[]): number => amounts.reduce((all, amount) => all + amount, 0);
const parentOf = (curve: Curve): string => curve.queue.slice(0, Math.max(curve.queue.lastIndexOf('.'), 0));

/** The busiest children, then the rest as one. If one child has it all, its own children say more. */
function bandsOf(curves: Curve[], whole: Curve, of: (curve: Curve) => number[]): {path: string; amounts: number[]}[] {
  const children = curves
    .filter((curve) => parentOf(curve) === whole.queue && sum(of(curve)) > 0)
    .map((curve) => ({curve, area: sum(of(curve))}))
    .sort((a, b) => b.area - a.area)
    .map(({curve}) => curve);
  const [only] = children;
  if (!only) return [{path: whole.queue, amounts: of(whole)}];
  if (children.length === 1 && sum(of(only)) === sum(of(whole))) return bandsOf(curves, only, of);
  const bands = children
    .slice(0, MOST_BANDS)
    .map((curve) => ({path: curve.queue, amounts: of(curve)}))
    .sort((a, b) => a.path.localeCompare(b.path));
  const rest = children.slice(MOST_BANDS).map(of);
  if (rest.length > 0) bands.push({path: '', amounts: of(whole).map((_, at) => sum(rest.map((one) => one[at] ?? 0)))});
  return bands;
}

/** Nothing if the queue neither held nor asked for anything on that label. */
export function plotsOf(
  run: Run,
  queue: string,
  label: string,
  resource: string,
  exists: (path: string) => boolean,
): {usage: Plot; pending: Plot} | undefined {
  const curves = run.curves.filter((curve) => curve.label === label);
  const whole = curves.find((curve) => curve.queue === queue);
  const type = run.types.indexOf(resource);
  if (!whole || type < 0) return undefined;
  const starts = (whole.peaks[type] ?? []).map((_, at) => at * run.interval);
  const times = [...new Set([...starts, ...whole.limits.map((step) => step.at), run.until])].sort((a, b) => a - b);
  const sampled = (amounts: number[] = []): number[] =>
    times.map((time) => (amounts[Math.floor(time / run.interval)] ?? amounts.at(-1) ?? 0) / unitOf(resource));
  const limit = (which: 'min' | 'max'): number[] =>
    times.map((time) => (whole.limits.findLast((step) => step.at <= time)?.[which][type] ?? 0) / unitOf(resource));
  const bands = bandsOf(curves, whole, (curve) => curve.used[type] ?? []).map(({path, amounts}): Series => ({
    name: !path ? 'others' : path.slice(path.lastIndexOf('.') + 1) + (exists(path) ? '' : ' (removed)'),
    colour: path ? queueColour(path) : OTHERS_COLOUR,
    look: 'band',
    values: sampled(amounts),
  }));
  return {
    usage: {
      times,
      series: [
        ...bands,
        {name: 'peak', colour: '--quiet', look: 'outline', values: sampled(whole.peaks[type])},
        {name: 'guarantee', colour: '--good', look: 'guarantee', values: limit('min')},
        {name: 'maximum', colour: '--error', look: 'maximum', values: limit('max')},
      ],
    },
    pending: {
      times,
      series: [{name: 'pending', colour: queueColour(queue), look: 'band', values: sampled(whole.pending[type])}],
    },
  };
}

/** A maximum that is more than this many times all else would flatten the chart, and is only in the legend. */
const MOST_STRETCH = 4;

/** Charts that stand side by side share it. */
export function topOf(plots: Plot[]): number {
  const highest = (ofMaximum: boolean): number =>
    Math.max(
      0,
      ...plots
        .flatMap((plot) => plot.series)
        .filter((one) => (one.look === 'maximum') === ofMaximum)
        .map((one) => Math.max(...one.values)),
    );
  const least = highest(false) || 1;
  return 1.06 * (highest(true) > MOST_STRETCH * least ? least : Math.max(least, highest(true)));
}
