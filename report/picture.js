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
 * @param {number} whole The amount that fills the width.
 * @return {HTMLElement}
 */
function picture(tree, whole) {
  const top = tree.byPath.get(view.zoom);
  if (!top || !(figuresOf(tree, top).amount > 0)) {
    return element('p', {class: 'quiet'}, `${view.zoom} is guaranteed none of this resource on this label.`);
  }
  const cells = [];
  let rows = 0;
  const add = (queue, left, row) => {
    const figures = figuresOf(tree, queue);
    const width = Math.min(figures.amount / whole, 1 - left);
    if (!(width >= THINNEST)) return;
    rows = Math.max(rows, row + 1);
    cells.push(element('div', {
      class: queue.path === view.selected ? 'cell chosen' : width < THINNEST_WITH_EDGE ? 'cell thin' : 'cell',
      title: `${queue.path}: ${figures.min}, at most ${figures.max}`,
      style: `left:${100 * left}%;width:${100 * width}%;top:${row * ROW_PIXELS}px;background:${cellColour(queue)}`,
      click: (event) => event.detail > 1 ? zoomTo(queue.path) : select(queue.path),
    }, width >= THINNEST_WITH_TEXT && [element('b', {}, queue.name), element('span', {}, figures.min)]));
    for (const child of queue.children) {
      add(child, left, row + 1);
      left += Math.max(figuresOf(tree, child).amount, 0) / whole;
    }
  };
  add(top, 0, 0);
  return element('div', {
    class: 'picture', style: `height:${rows * ROW_PIXELS}px`, role: 'img',
    'aria-label': `The guarantees under ${view.zoom}; the list of queues has the same figures`,
  }, cells);
}

/** Before and after a change, both are to one scale. */
function drawPictures() {
  const trees = [data.before, data.tree].filter(Boolean);
  const whole = Math.max(...trees.filter((tree) => tree.byPath.has(view.zoom))
      .map((tree) => figuresOf(tree, tree.byPath.get(view.zoom)).amount));
  byId('pictures').replaceChildren(...trees.map((tree) => element('div', {},
      data.before && element('p', {class: 'quiet'}, tree === data.before ? 'Before' : 'After'), picture(tree, whole))));
  if (!data.tree.hasCluster) {
    byId('pictures').append(element('p', {class: 'quiet'},
        'Percentages are shares of the label\'s nodes, and ? depends on their size. For amounts, add --cluster.'));
  }
}
