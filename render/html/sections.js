// The parts of the page that no selector changes: the diagnostics, a change with its steps, and who waits.
/* exported drawDiagnostics, drawChanges, drawWaiting */
/* global data, byId, element, jumpTo */

const MOST_CHANGES_UNFOLDED = 25;
const MOST_WAITING_UNFOLDED = 10;

/** @type {(path: string, text: string) => (HTMLElement|string)} */
const queueLink = (path, text) => data.tree && data.tree.byPath.has(path) ?
    element('button', {class: 'link', type: 'button', click: () => jumpTo(path)}, text) : text;

/** @type {(title: string, content: *) => HTMLElement} */
const folded = (title, content) => element('details', {}, element('summary', {}, title), content);

/**
 * @param {Diagnostic} diagnostic
 * @return {HTMLElement}
 */
function diagnosticRow({severity, code, message, fix, queue, places}) {
  return element('div', {class: 'diagnostic'},
      element('div', {},
          element('p', {}, element('b', {class: severity}, `${severity}: `), message),
          fix && element('p', {}, element('b', {}, 'fix: '), fix),
          element('p', {class: 'quiet'}, `${code} `, queueLink(queue, queue))),
      element('div', {}, places.flatMap(({place, excerpt}) => [element('p', {class: 'quiet'}, place),
        excerpt.length > 0 && element('pre', {}, excerpt.flatMap((line) =>
          [`${line.number}  ${line.before}`, line.marked && element('mark', {}, line.marked), `${line.after}\n`]))])));
}

function drawDiagnostics() {
  const notes = data.diagnostics.filter((one) => !one.shown);
  byId('diagnostics').append(element('div', {},
      element('h2', {}, 'Diagnostics'),
      data.diagnostics.length === 0 && element('p', {class: 'quiet'}, 'There are none.'),
      data.diagnostics.filter((one) => one.shown).map(diagnosticRow),
      notes.length > 0 && folded(notes.length === 1 ? '1 note' : `${notes.length} notes`, notes.map(diagnosticRow))));
}

/** @type {(tag: string, cells: *[]) => HTMLElement} */
const tableRow = (tag, cells) => element('tr', {}, cells.map((cell) => element(tag, {}, cell)));

/**
 * @param {Change[]} changes
 * @return {HTMLElement}
 */
function changeTable(changes) {
  return element('table', {}, tableRow('th', ['What', 'Of', 'Before', 'After', 'By']),
      changes.map(({kind, queue, subject, before, after, relative}) =>
        tableRow('td', [kind, queueLink(queue, subject), before, after, relative])));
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

/**
 * @param {Waiting} app
 * @return {HTMLElement}
 */
function waitingRow({name, queue, state, reasons}) {
  return element('div', {class: 'waiting'},
      element('p', {}, element('b', {}, name), ` is ${state}, in `, queueLink(queue, queue)),
      reasons.flatMap(({code, message, key}) =>
        [element('p', {}, message), element('p', {class: 'quiet'}, key ? `${code}; see ${key}` : code)]));
}

function drawWaiting() {
  const rest = data.waiting.slice(MOST_WAITING_UNFOLDED);
  const unlisted = data.waitingInAll - data.waiting.length;
  byId('waiting').hidden = false;
  byId('waiting').append(element('div', {},
      data.causes.length > 0 && [element('h2', {}, 'What applications waited for'),
        element('table', {class: 'causes'}, tableRow('th', ['Share', 'Time', 'Code', 'Cause']),
            data.causes.map(({share, time, code, text}) => tableRow('td', [share, time, code, text])))],
      element('h2', {}, 'Applications that lack something at the end'),
      data.waiting.length === 0 && element('p', {class: 'quiet'}, 'There are none.'),
      data.waiting.slice(0, MOST_WAITING_UNFOLDED).map(waitingRow),
      rest.length > 0 && folded(`${rest.length} more`, rest.map(waitingRow)),
      unlisted > 0 && element('p', {class: 'quiet'}, `capsched simulate lists the other ${unlisted}.`)));
}
