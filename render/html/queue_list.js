// The queues as a list that folds, can be searched, and works by keyboard.
/* exported drawList, reveal, onListKey */
/* global data, view, ancestry, figuresOf, byId, element, select, zoomTo */

/** The list starts with as many levels as fit in this many rows, and with the root's children in any case. */
const MOST_ROWS_AT_FIRST = 60;

const unfolded = new Set();
for (let level = data.tree ? [data.tree.queues[0]] : []; level.length > 0;) {
  const below = level.flatMap((queue) => queue.children);
  if (unfolded.size > 0 && unfolded.size + level.length + below.length > MOST_ROWS_AT_FIRST) break;
  level.forEach((queue) => unfolded.add(queue.path));
  level = below;
}

/** @return {Queue[]} In the list's order. A search shows its matches with their ancestors. */
function listedQueues() {
  const sought = byId('find').value.trim().toLowerCase();
  const from = (queue) => {
    const below = sought || unfolded.has(queue.path) ? queue.children.flatMap(from) : [];
    return below.length > 0 || queue.path.toLowerCase().includes(sought) ? [queue, ...below] : [];
  };
  return from(data.tree.queues[0]);
}

/** @param {Queue} queue Its ancestors unfold. */
function reveal(queue) {
  ancestry(queue).slice(0, -1).forEach((above) => unfolded.add(above.path));
}

/** @param {Queue} queue */
function toggle(queue) {
  if (!unfolded.delete(queue.path)) unfolded.add(queue.path);
  drawList();
}

/**
 * @param {Queue} queue
 * @param {boolean} takesFocus
 * @param {boolean} isOpen
 * @return {HTMLElement}
 */
function listRow(queue, takesFocus, isOpen) {
  const figures = figuresOf(data.tree, queue);
  const isParent = queue.children.length > 0;
  return element('div', {
    class: 'row', role: 'treeitem', tabindex: takesFocus ? 0 : -1, 'aria-level': queue.depth + 1,
    'aria-selected': queue.path === view.selected, 'aria-expanded': isParent ? isOpen : undefined,
    click: () => select(queue.path),
  },
  element('span', {style: `padding-left:${queue.depth}em`, title: queue.path},
      element('span', {class: 'fold', 'aria-hidden': true, click: () => toggle(queue)},
          isParent && (isOpen ? '\u25be' : '\u25b8')),
      queue.name + (queue.stopped ? ' (stopped)' : '')),
  [figures.capacity, figures.min, figures.max].map((text) => element('span', {title: text}, text)));
}

function drawList() {
  const list = byId('list');
  const hadFocus = list.contains(document.activeElement);
  const queues = listedQueues();
  const focus = Math.max(queues.findIndex((queue) => queue.path === view.selected), 0);
  list.replaceChildren(...queues.map((queue, at) =>
    listRow(queue, at === focus, at + 1 < queues.length && queues[at + 1].above === queue)));
  if (queues.length === 0) return list.append(element('p', {class: 'quiet'}, 'No queue has that in its path.'));
  const row = list.children[focus];
  if (hadFocus) row.focus({preventScroll: true});
  const top = row.offsetTop - list.offsetTop;
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + row.offsetHeight - list.clientHeight), top);
}

/** @param {KeyboardEvent} event */
function onListKey(event) {
  const queues = listedQueues();
  const at = Math.max(queues.findIndex((queue) => queue.path === view.selected), 0);
  const queue = queues[at];
  const go = (to) => select(queues[Math.min(Math.max(to, 0), queues.length - 1)].path);
  const isOpen = queue.children.length > 0 && unfolded.has(queue.path);
  const action = {
    ArrowDown: () => go(at + 1),
    ArrowUp: () => go(at - 1),
    PageDown: () => go(at + 15),
    PageUp: () => go(at - 15),
    Home: () => go(0),
    End: () => go(Infinity),
    ArrowRight: () => isOpen ? go(at + 1) : toggle(queue),
    ArrowLeft: () => isOpen ? toggle(queue) : select((queue.above || queue).path),
    Enter: () => zoomTo(queue.path),
    Escape: () => zoomTo('root'),
  }[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}
