// Fills the page, and redraws it as the reader chooses.
/* exported jumpTo */
/* global data, view, ancestry, byId, element, drawPictures, drawList, reveal, onListKey, drawDetails,
   drawDiagnostics, drawChanges, drawWaiting */

function draw() {
  drawPictures();
  drawList();
  drawDetails();
}

/** @param {string} path The picture zooms out if it does not have that queue. */
function select(path) {
  const queue = data.tree.byPath.get(path);
  if (!queue) return;
  view.selected = path;
  if (!ancestry(queue).some((above) => above.path === view.zoom)) view.zoom = 'root';
  reveal(queue);
  draw();
}

/** @param {string} path A leaf is shown among its siblings. */
function zoomTo(path) {
  const queue = data.tree.byPath.get(path);
  if (!queue) return;
  view.zoom = (queue.children.length > 0 ? queue : queue.above || queue).path;
  draw();
}

/** @param {string} path */
function jumpTo(path) {
  byId('find').value = '';
  select(path);
  byId('list').querySelector('[tabindex="0"]').focus();
}

/**
 * @param {string} id
 * @param {'label'|'type'} field
 * @param {string[]} values
 */
function addSelector(id, field, values) {
  byId(id).append(...values.map((value) => element('option', {value}, value || '(no label)')));
  byId(id).addEventListener('change', () => {
    view[field] = byId(id).value;
    draw();
  });
}

document.title = `${data.source} - capsched report`;
byId('source').textContent = data.source;
byId('verdict').textContent = data.verdict;
byId('verdict').className = data.accepted ? 'accepted' : 'rejected';
if (data.policy) {
  const isBroken = data.diagnostics.some((one) => one.code === 'POLICY_VIOLATED');
  byId('verdict').after(element('p', {id: 'policy', class: isBroken ? 'rejected' : 'accepted'}, data.policy));
}
drawDiagnostics();
if (data.changes) drawChanges();
if (data.run) {
  byId('verdict').after(element('p', {class: 'quiet'}, `Simulation: ${data.run} `,
      data.waitingInAll > 0 && element('a', {href: '#waiting', class: 'link'},
          data.waitingInAll === 1 ? '1 application lacks something.' :
              `${data.waitingInAll} applications lack something.`)),
      ...data.overdrafts.map((text) => element('p', {class: 'quiet'}, text)));
  drawWaiting();
}
if (data.tree) {
  byId('queues').hidden = false;
  addSelector('label', 'label', data.tree.labels);
  addSelector('resource', 'type', data.tree.types);
  byId('zoom-in').addEventListener('click', () => zoomTo(view.selected));
  byId('zoom-out').addEventListener('click', () => zoomTo((data.tree.byPath.get(view.zoom).above || {}).path));
  byId('find').addEventListener('input', drawList);
  byId('list').addEventListener('keydown', onListKey);
  draw();
}
