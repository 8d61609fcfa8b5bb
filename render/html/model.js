// The data that the program writes into the page, and what the reader has chosen.
/* exported data, view, ancestry, figuresOf */

/**
 * @typedef {{amount: number, isAmount: boolean, min: string, max: string}} Figures The guarantee, and it and the
 *   maximum in words. Unless `isAmount`, it is of a huge made-up cluster.
 * @typedef {{label?: string, figure: string, value: string, steps: string[]}} Explanation
 * @typedef {object} Queue
 * @property {string} path
 * @property {string} name
 * @property {number} parent Its position in the tree; the root's is its own.
 * @property {boolean} stopped
 * @property {{capacity: string, figures: Figures[]}[]} partitions By label, and the figures by resource type.
 * @property {Explanation[]} [derivation]
 * @property {Queue[]} children Added here, as are the next two.
 * @property {?Queue} above
 * @property {number} depth
 * @typedef {{hasCluster: boolean, types: string[], labels: string[], queues: Queue[], byPath: Map<string, Queue>}} Tree
 * @typedef {{severity: string, code: string, shown: boolean, message: string, fix: string, queue: string,
 *   places: {place: string,
 *     excerpt: {number: number, before: string, marked: string, after: string}[]}[]}} Diagnostic
 * @typedef {{kind: string, queue: string, subject: string, before: string, after: string, relative: string}} Change
 * @typedef {{queue: string, label: string, used: number[][], peaks: number[][]}} Curve By resource type and interval:
 *   the average, and the most.
 * @typedef {{queue: string, label: string, steps: {at: number, min: number[], max: number[]}[]}} Limits
 * @typedef {{interval: number, end: number, until: number, curves: Curve[], limits: Limits[]}} Usage In milliseconds.
 *   The curves go on past the end, up to `until`, if the run's last moments would not show otherwise.
 * @typedef {{name: string, queue: string, state: string, reasons: {code: string, message: string, key: string}[]}}
 *   Waiting
 */

/**
 * @type {{accepted: boolean, source: string, verdict: string, policy: string, diagnostics: Diagnostic[],
 *   tree?: Tree, before?: Tree,
 *   changes?: Change[], steps?: {text: string, settings: string[]}[], usage?: Usage, run?: string,
 *   causes?: {share: string, time: string, code: string, text: string}[],
 *   overdrafts?: string[], waiting?: Waiting[], waitingInAll?: number}}
 */
const data = JSON.parse(document.getElementById('data').textContent);

const view = {label: '', type: 'memory-mb', selected: 'root', zoom: 'root'};

for (const tree of [data.tree, data.before].filter(Boolean)) {
  tree.byPath = new Map(tree.queues.map((queue) => [queue.path, queue]));
  tree.queues.forEach((queue, index) => {
    queue.children = [];
    queue.above = index === 0 ? null : tree.queues[queue.parent];
    queue.depth = queue.above ? queue.above.depth + 1 : 0;
    if (queue.above) queue.above.children.push(queue);
  });
}

/**
 * @param {Queue} queue
 * @return {Queue[]} From the root down to it.
 */
function ancestry(queue) {
  return queue.above ? [...ancestry(queue.above), queue] : [queue];
}

/**
 * @param {Tree} tree
 * @param {Queue} queue
 * @return {Figures & {capacity: string}} On the chosen label, of the chosen resource.
 */
function figuresOf(tree, queue) {
  const partition = queue.partitions[tree.labels.indexOf(view.label)] || {capacity: '', figures: []};
  const figures = partition.figures[tree.types.indexOf(view.type)] || {amount: 0, isAmount: true, min: '0', max: '0'};
  return {capacity: partition.capacity, ...figures};
}
