// The selected queue: its usage, its problems, what changes for it, and how each figure comes about.
/* exported drawDetails */
/* global data, view, byId, element, usageChart */

function drawDetails() {
  const queue = data.tree.byPath.get(view.selected);
  const own = (items) => (items || []).filter((item) => item.queue === queue.path);
  const explanations = queue.derivation.filter((one) => one.label === undefined || one.label === view.label);
  byId('details').replaceChildren(element('div', {},
      element('h3', {}, queue.path),
      data.usage && usageChart(queue),
      own(data.diagnostics).filter((one) => one.shown).map((one) => element('p', {class: one.severity}, one.message)),
      own(data.changes).map((change) =>
        element('p', {class: 'note'}, `${change.kind}, ${change.subject}: ${change.before} \u2192 ${change.after}`)),
      element('dl', {}, explanations.flatMap((one) =>
        [element('dt', {}, `${one.figure}: ${one.value}`), ...one.steps.map((step) => element('dd', {}, step))]))));
}
