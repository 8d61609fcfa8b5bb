// The queue tree as rows of cells, each as wide as its guarantee, under its parent.
/* exported drawPictures */
/* global data, view, ancestry, figuresOf, byId, element, colourOf, select, zoomTo */

const ROW_PIXELS = 42;
/** Of the whole width. A thinner cell would not show. */
const THINNEST = 0.0005;
const THINNEST_WITH_EDGE = 0.003;
const THINNEST_WITH_TEXT = 0.03;

/**
 * @param {Queue} queue
 * @return {string} That of its branch, which is the same before and after a change.
 */
function cellColour(queue) {
  const level = data.tree.byPath.get(view.zoom).depth + 1;
  if (queue.depth < level) return '#d5dae2';
  const branch = ancestry(queue)[level];
  const known = data.tree.byPath.get(branch.path);
  return known ? colourOf(known.above.children.indexOf(known), queue.depth - level) : '#e6e6e6';
}

/**
 * @param {Tree} tree
 * @param {Queue} queue
 * @return {{amounts: number, shares: number}} The sums of its children's guarantees of each kind.
 */
function childSums(tree, queue) {
  const sums = {amounts: 0, shares: 0};
  for (const child of queue.children) {
    const {amount, isAmount} = figuresOf(tree, child);
    sums[isAmount ? 'amounts' : 'shares'] += Math.max(amount, 0);
  }
  return sums;
}

/**
 * @param {Tree} tree
 * @param {Queue} queue
 * @return {number} What its cell stands for. A share of an unknown cluster is as large as the amounts in it.
 */
function extentOf(tree, queue) {
  const {amount, isAmount} = figuresOf(tree, queue);
  const {amounts, shares} = childSums(tree, queue);
  return !isAmount && amounts > 0 && shares === 0 ? amounts : amount;
}

/**
 * @param {Tree} tree
 * @param {Queue} queue
 * @return {number[]} Each child's part of its cell. Amounts and shares have no common scale, and get half each.
 */
function childParts(tree, queue) {
  const {amounts, shares} = childSums(tree, queue);
  const extent = extentOf(tree, queue);
  return queue.children.map((child) => {
    const {amount, isAmount} = figuresOf(tree, child);
    return Math.max(amount, 0) / (amounts > 0 && shares > 0 ? 2 * (isAmount ? amounts : shares) : extent);
  });
}

/**
 * @param {Tree} tree
 * @param {number} whole The amount that fills the width, or 0 for the top queue's.
 * @return {HTMLElement}
 */
function picture(tree, whole) {
  const top = tree.byPath.get(view.zoom);
  if (!top || !(figuresOf(tree, top).amount > 0)) {
    return element('p', {class: 'quiet'}, `${view.zoom} is guaranteed none of this resource on this label.`);
  }
  const cells = [];
  let rows = 0;
  const add = (queue, left, size, row) => {
    const figures = figuresOf(tree, queue);
    const width = Math.min(size, 1 - left);
    if (!(width >= THINNEST)) return;
    rows = Math.max(rows, row + 1);
    cells.push(element('div', {
      class: queue.path === view.selected ? 'cell chosen' : width < THINNEST_WITH_EDGE ? 'cell thin' : 'cell',
      title: `${queue.path}: ${figures.min}, at most ${figures.max}`,
      style: `left:${100 * left}%;width:${100 * width}%;top:${row * ROW_PIXELS}px;background:${cellColour(queue)}`,
      click: (event) => event.detail > 1 ? zoomTo(queue.path) : select(queue.path),
    }, width >= THINNEST_WITH_TEXT && [element('b', {}, queue.name), element('span', {}, figures.min)]));
    childParts(tree, queue).forEach((part, at) => {
      add(queue.children[at], left, part * size, row + 1);
      left += part * size;
    });
  };
  add(top, 0, whole ? extentOf(tree, top) / whole : 1, 0);
  return element('div', {
    class: 'picture', style: `height:${rows * ROW_PIXELS}px`, role: 'img',
    'aria-label': `The guarantees under ${view.zoom}; the list of queues has the same figures`,
  }, cells);
}

/** Before and after a change, both are to one scale, unless one has amounts where the other has shares. */
function drawPictures() {
  const trees = [data.before, data.tree].filter(Boolean);
  const tops = trees.filter((tree) => tree.byPath.has(view.zoom)).map((tree) => {
    const top = tree.byPath.get(view.zoom);
    const {amount, isAmount} = figuresOf(tree, top);
    return {extent: extentOf(tree, top), isAmount: isAmount || extentOf(tree, top) !== amount};
  });
  const whole = tops.every((top) => top.isAmount === tops[0].isAmount) ? Math.max(...tops.map((top) => top.extent)) : 0;
  byId('pictures').replaceChildren(...trees.map((tree) => element('div', {},
      data.before && element('p', {class: 'quiet'}, tree === data.before ? 'Before' : 'After'), picture(tree, whole))));
  if (!data.tree.hasCluster) {
    byId('pictures').append(element('p', {class: 'quiet'},
        'Percentages are shares of the label\'s nodes, and ? depends on their size. Amounts are to scale only ' +
        'among themselves. For all figures on one scale, add --cluster.'));
  }
}
