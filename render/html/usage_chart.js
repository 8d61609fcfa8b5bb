// A queue's usage over a simulation: its children's, stacked, against its guarantee and its maximum.
/* exported usageChart */
/* global data, view, element, shape, colourOf */

const CHART = {width: 560, height: 170, left: 100, top: 8, bottom: 20};
const MOST_BANDS = 8;
const PEAK_COLOUR = 'hsl(220 12% 60% / 35%)';
/** A maximum that is more than this many times all else would flatten the chart, and is only told. */
const MOST_STRETCH = 4;

/** @type {(amount: number) => string} */
const amountText = (amount) => view.type === 'memory-mb' ?
    `${(amount / 1024).toLocaleString('en', {maximumFractionDigits: 1, roundingMode: 'halfEven'})} GiB` :
    amount.toLocaleString('en');

/**
 * @param {number} ms
 * @return {string}
 */
function timeText(ms) {
  const [size, unit] = [[864e5, 'd'], [36e5, 'h'], [6e4, 'min']].find(([least]) => ms >= 2 * least) || [1e3, 's'];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}

/**
 * @param {Curve[]} curves Of the chosen label. They include queues that the run has removed.
 * @param {Curve} whole
 * @param {number} type
 * @return {{name: string, colour: string, used: number[]}[]} The busiest children, then the rest as one.
 */
function bandsOf(curves, whole, type) {
  const nameOf = (curve) => curve.queue.slice(curve.queue.lastIndexOf('.') + 1);
  const children = curves.filter((curve) => curve.queue === `${whole.queue}.${nameOf(curve)}`);
  const bandOf = (curve, index) => {
    const known = data.tree.byPath.get(curve.queue);
    const place = known && known.above ? known.above.children.indexOf(known) : data.tree.queues.length + index;
    return {name: nameOf(curve) + (known ? '' : ' (removed)'), colour: colourOf(place, 0), used: curve.used[type]};
  };
  if (children.length === 0) return [bandOf(whole, 0)];
  const area = (used) => used.reduce((sum, amount) => sum + amount, 0);
  if (children.length === 1 && area(children[0].used[type]) === area(whole.used[type])) {
    const below = bandsOf(curves, children[0], type);
    if (below.length > 1) return below;
  }
  const bands = children.map(bandOf).sort((a, b) => area(b.used) - area(a.used));
  const kept = bands.slice(0, MOST_BANDS);
  const rest = whole.used[type].map((amount, at) => kept.reduce((left, band) => left - band.used[at], amount));
  // Each band is rounded.
  if (rest.every((amount) => amount <= kept.length)) return kept;
  return [...kept, {name: 'others', colour: '#b8bfca', used: rest.map((amount) => Math.max(amount, 0))}];
}

/**
 * @param {{at: number, amount: number}[]} steps
 * @return {string} Such as "56 GiB, then 48 GiB from 20 s".
 */
function stepsText(steps) {
  const changes = steps.filter((step, at) => at === 0 || step.amount !== steps[at - 1].amount);
  if (changes.length <= 3) {
    return changes.map(({at, amount}) => amountText(amount) + (at > 0 ? ` from ${timeText(at)}` : '')).join(', then ');
  }
  const amounts = changes.map((step) => step.amount);
  return `between ${amountText(Math.min(...amounts))} and ${amountText(Math.max(...amounts))}`;
}

/**
 * @param {Queue} queue
 * @return {HTMLElement}
 */
function usageChart(queue) {
  const {interval, end, until} = data.usage;
  const curves = data.usage.curves.filter((curve) => curve.label === view.label);
  const whole = curves.find((curve) => curve.queue === queue.path);
  if (!whole) return element('p', {class: 'quiet'}, 'It ran nothing on this label in the simulation.');
  const type = data.tree.types.indexOf(view.type);
  const bands = bandsOf(curves, whole, type);
  let sums = whole.used[type].map(() => 0);
  const stacked = bands.map((band) => sums = sums.map((sum, at) => sum + band.used[at]));
  const {steps} = data.usage.limits.find((one) => one.queue === queue.path && one.label === view.label);
  const [guarantee, maximum] = ['min', 'max']
      .map((limit) => steps.map((step) => ({at: step.at, amount: step[limit][type]})));
  const highest = (line) => Math.max(...line.map((step) => step.amount));
  const peak = Math.max(...whole.peaks[type]);
  const least = Math.max(peak, highest(guarantee), 1);
  const most = highest(maximum) > MOST_STRETCH * least ? least : Math.max(least, highest(maximum));

  const floor = CHART.height - CHART.bottom;
  const x = (time) => CHART.left + (CHART.width - CHART.left) * Math.min(time / until, 1);
  const y = (amount) => floor - (floor - CHART.top) * amount / most;
  const outline = (amounts, attributes) => {
    const edge = amounts.map((amount, at) => `V${y(amount)}H${x((at + 1) * interval)}`).join('');
    return shape('path', {...attributes, d: `M${x(0)} ${floor}${edge}V${floor}Z`});
  };
  const line = ([first, ...later], dashes) => {
    const turns = later.map((step) => `H${x(step.at)}V${y(step.amount)}`).join('');
    const d = `M${x(first.at)} ${y(first.amount)}${turns}H${x(until)}`;
    return shape('path', {d, 'fill': 'none', 'stroke': 'currentColor', 'stroke-dasharray': dashes});
  };
  const caption = (left, top, anchor, text) => shape('text', {x: left, y: top, 'text-anchor': anchor}, text);
  const swatch = (colour, name) => [element('span', {class: 'swatch', style: `background:${colour}`}), name];
  const summary = `Usage over the simulation, at most ${amountText(peak)}. The guarantee (dashed) is ` +
      `${stepsText(guarantee)}. The maximum (${highest(maximum) > most ? 'above the chart' : 'dotted'}) is ` +
      `${stepsText(maximum)}.`;
  return element('div', {class: 'usage'},
      shape('svg', {viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: 'img', 'aria-label': summary},
          outline(whole.peaks[type], {fill: PEAK_COLOUR, stroke: PEAK_COLOUR}),
          bands.map((band, index) => outline(stacked[index], {fill: band.colour})).reverse(),
          line(guarantee, 4), highest(maximum) <= most && line(maximum, '1 3'),
          caption(CHART.left - 6, y(most) + 4, 'end', amountText(most)), caption(CHART.left - 6, floor, 'end', '0'),
          caption(CHART.left, CHART.height - 4, 'start', '0 s'),
          end > 0 && caption(x(end), CHART.height - 4, until > end ? 'middle' : 'end', timeText(end))),
      element('p', {class: 'quiet'}, summary),
      element('p', {class: 'quiet'},
          swatch(PEAK_COLOUR, 'peak'), bands.flatMap((band) => swatch(band.colour, band.name))));
}
