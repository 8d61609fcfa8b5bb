// The diagnostics, each with its fix and its place.
import type {ComponentChildren, VNode} from 'preact';

import type {Diagnostic, Place} from '../data';
import {QueueLink} from '../queues/links';
import {Icon, counted, useFirst} from '../shared/parts';

const MOST_AT_FIRST = 50;

/** What the workbench can do with one. */
export interface Handling {
  place: (place: Place) => ComponentChildren;
  mend: () => void;
}

function Excerpt({place}: {place: Place}): VNode {
  return (
    <pre>
      {place.excerpt.map(({number, before, marked, after}) => (
        <>
          <span class="quiet">{number}</span> {before}
          {marked && <mark>{marked}</mark>}
          {after}
          {'\n'}
        </>
      ))}
    </pre>
  );
}

function One({diagnostic, handling}: {diagnostic: Diagnostic; handling?: Handling}): VNode {
  const {severity, code, message, fix, mendable, queue, label, places} = diagnostic;
  return (
    <li class="diagnostic" data-code={code}>
      <Icon name={severity} label={severity} />
      <div>
        <p class="message">{message}</p>
        {fix && (
          <p>
            <span class="quiet">Fix:</span> {fix}
          </p>
        )}
        <p class="line quiet">
          <code>{code}</code>
          {queue && <QueueLink path={queue} label={label} text={label ? `${queue} on ${label}` : queue} />}
          {places.map((place) => handling?.place(place) ?? <span>{place.place}</span>)}
        </p>
        {places.map((place) => place.excerpt.length > 0 && <Excerpt place={place} />)}
      </div>
      {mendable && handling && (
        <button type="button" title="Mends every slip that is certain" onClick={handling.mend}>
          Fix
        </button>
      )}
    </li>
  );
}

function List({diagnostics, handling}: {diagnostics: Diagnostic[]; handling?: Handling}): VNode {
  const [first, more] = useFirst(diagnostics, MOST_AT_FIRST);
  return (
    <>
      <ul class="diagnostics">
        {first.map((one) => (
          <One diagnostic={one} handling={handling} />
        ))}
      </ul>
      {more}
    </>
  );
}

export function Diagnostics({diagnostics, handling}: {diagnostics: Diagnostic[]; handling?: Handling}): VNode {
  const shown = diagnostics.filter((one) => one.shown);
  const notes = diagnostics.filter((one) => !one.shown);
  return (
    <div class="stack">
      {shown.length > 0 ? (
        <List diagnostics={shown} handling={handling} />
      ) : (
        <p class="quiet">No errors or warnings.</p>
      )}
      {notes.length > 0 && (
        <details>
          <summary>{counted(notes.length, 'note')}</summary>
          <List diagnostics={notes} handling={handling} />
        </details>
      )}
    </div>
  );
}
