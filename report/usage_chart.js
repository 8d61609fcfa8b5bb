// A queue's usage over a simulation: its children's, stacked, against its guarantee.
/* exported usageChart */
/* global data, view, figuresOf, element, shape, colourOf */

const CHART = {width: 560, height: 170, left: 100, top: 8, bottom: 20};
const MOST_BANDS = 8;

/** @type {(amount: number) => string} */
const amountText = (amount) => view.type === 'memory-mb' ?
    `${(amount / 1024).toLocaleString('en', {maximumFractionDigits: 1})} GiB` : amount.toLocaleString('en');

/**
 * @param {number} ms
 * @return {string}
 */
function timeText(ms) {
  const [size, unit] = [[864e5, 'd'], [36e5, 'h'], [6e4, 'min']].find(([least]) => ms >= 2 * least) || [1e3, 's'];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}

/**
 * @param {Queue} queue
 * @return {{name: string, colour: string, used: number[]}[]} The busiest children, then the rest as one.
 */
function bandsOf(queue) {
  if (queue.children.length === 1) return bandsOf(queue.children[0]);
  const curves = new Map(data.usage.curves.filter((curve) => curve.label === view.label)
      .map((curve) => [curve.queue, curve.used[data.tree.types.indexOf(view.type)]]));
  const whole = curves.get(queue.path);
  if (!whole) return [];
  const area = (band) => band.used.reduce((sum, amount) => sum + amount, 0);
  const bands = queue.children
      .map((child, index) => ({name: child.name, colour: colourOf(index, 0), used: curves.get(child.path)}))
      .filter((band) => band.used).sort((a, b) => area(b) - area(a));
  if (bands.length === 0) return [{name: queue.name, colour: colourOf(0, 0), used: whole}];
  const kept = bands.slice(0, MOST_BANDS);
  const rest = whole.map((amount, at) => Math.max(kept.reduce((left, band) => left - band.used[at], amount), 0));
  return bands.length > MOST_BANDS ? [...kept, {name: 'others', colour: '#b8bfca', used: rest}] : kept;
}

/**
 * @param {Queue} queue
 * @return {HTMLElement}
 */
function usageChart(queue) {
  const bands = bandsOf(queue);
  if (bands.length === 0) return element('p', {class: 'quiet'}, 'It ran nothing on this label in the simulation.');
  let sums = bands[0].used.map(() => 0);
  const stacked = bands.map((band) => sums = sums.map((sum, at) => sum + band.used[at]));
  const peak = Math.max(...sums);
  const guarantee = figuresOf(data.tree, queue).amount;
  const most = Math.max(peak, guarantee, 1);
  const floor = CHART.height - CHART.bottom;
  const x = (at) => CHART.left + (CHART.width - CHART.left) * Math.min(at * data.usage.interval / data.usage.end, 1);
  const y = (amount) => floor - (floor - CHART.top) * amount / most;
  const outline = (amounts) =>
    `M${x(0)} ${floor}${amounts.map((amount, at) => `V${y(amount)}H${x(at + 1)}`).join('')}V${floor}Z`;
  const caption = (left, top, anchor, text) => shape('text', {x: left, y: top, 'text-anchor': anchor}, text);
  const summary = `Usage over the simulation, at most ${amountText(peak)}. The dashed line is the guarantee.`;
  return element('div', {class: 'usage'},
      shape('svg', {viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: 'img', 'aria-label': summary},
          bands.map((band, index) => shape('path', {d: outline(stacked[index]), fill: band.colour})).reverse(),
          shape('path', {d: `M${x(0)} ${y(guarantee)}H${CHART.width}`, stroke: 'currentColor', 'stroke-dasharray': 4}),
          caption(CHART.left - 6, y(most) + 4, 'end', amountText(most)), caption(CHART.left - 6, floor, 'end', '0'),
          caption(CHART.left, CHART.height - 4, 'start', '0 s'),
          caption(CHART.width, CHART.height - 4, 'end', timeText(data.usage.end))),
      element('p', {class: 'quiet'}, summary, bands.flatMap((band) =>
        [element('span', {class: 'swatch', style: `background:${band.colour}`}), band.name])));
}
