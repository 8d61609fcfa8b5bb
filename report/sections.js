// The parts of the page that no selector changes: the diagnostics, and a change with its steps.
/* exported drawDiagnostics, drawChanges */
/* global data, byId, element, jumpTo */

const MOST_CHANGES_UNFOLDED = 25;

/** @type {(path: string, text: string) => (HTMLElement|string)} */
const queueLink = (path, text) => data.tree && data.tree.byPath.has(path) ?
    element('button', {class: 'link', type: 'button', click: () => jumpTo(path)}, text) : text;

/** @type {(title: string, content: *) => HTMLElement} */
const folded = (title, content) => element('details', {}, element('summary', {}, title), content);

/**
 * @param {Diagnostic} diagnostic
 * @return {HTMLElement}
 */
function diagnosticRow({severity, code, message, fix, queue, place, excerpt}) {
  return element('div', {class: 'diagnostic'},
      element('div', {},
          element('p', {}, element('b', {class: severity}, `${severity}: `), message),
          fix && element('p', {}, element('b', {}, 'fix: '), fix),
          element('p', {class: 'quiet'}, `${code} `, queueLink(queue, queue))),
      element('div', {}, element('p', {class: 'quiet'}, place),
          excerpt.length > 0 && element('pre', {}, excerpt.flatMap((line) =>
            [`${line.number}  ${line.before}`, line.marked && element('mark', {}, line.marked), `${line.after}\n`]))));
}

function drawDiagnostics() {
  const notes = data.diagnostics.filter((one) => !one.shown);
  byId('diagnostics').append(element('div', {},
      element('h2', {}, 'Diagnostics'),
      data.diagnostics.length === 0 && element('p', {class: 'quiet'}, 'There are none.'),
      data.diagnostics.filter((one) => one.shown).map(diagnosticRow),
      notes.length > 0 && folded(notes.length === 1 ? '1 note' : `${notes.length} notes`, notes.map(diagnosticRow))));
}

/**
 * @param {Change[]} changes
 * @return {HTMLElement}
 */
function changeTable(changes) {
  const row = (tag, cells) => element('tr', {}, cells.map((cell) => element(tag, {}, cell)));
  return element('table', {}, row('th', ['What', 'Of', 'Before', 'After', 'By']),
      changes.map(({kind, queue, subject, before, after, relative}) =>
        row('td', [kind, queueLink(queue, subject), before, after, relative])));
}

function drawChanges() {
  const rest = data.changes.slice(MOST_CHANGES_UNFOLDED);
  byId('changes').hidden = false;
  byId('changes').append(element('div', {},
      data.steps.length > 0 && [element('h2', {}, 'Steps'), element('ol', {}, data.steps.map((step) =>
        element('li', {}, step.text, step.settings.length > 0 && element('pre', {}, step.settings.join('\n')))))],
      element('h2', {}, 'Changes'),
      data.changes.length > 0 ? changeTable(data.changes.slice(0, MOST_CHANGES_UNFOLDED)) :
          element('p', {class: 'quiet'}, data.tree ? 'There are none.' : 'The new files must be mended first.'),
      rest.length > 0 && folded(`${rest.length} more`, changeTable(rest)),
      data.changes.some((change) => change.subject.includes('*')) &&
          element('p', {class: 'quiet'}, '* Its own keys did not change.')));
}
