// The applications as bars in time, coloured by what they waited for.
import type {VNode} from 'preact';
import {useMemo, useState} from 'preact/hooks';

import type {Application, Run, Simulation} from '../data';
import {QueueLink} from '../queues/links';
import {isWithin} from '../queues/scene';
import {causeColour, queueColour} from '../shared/colours';
import {movedBy, useLongList} from '../shared/long_list';
import {Swatch, counted} from '../shared/parts';
import type {Range} from './axes';
import type {TimeAxis} from './chart';

const ROW_PIXELS = 26;
const TICKS = 8;

const along = (at: number, [from, to]: Range): number => (100 * (at - from)) / (to - from);

function extent(from: number, to: number, range: Range): Record<string, string> {
  const left = Math.max(along(from, range), -1);
  return {left: `${left}%`, width: `${Math.min(along(to, range), 101) - left}%`};
}

function Bar({app, run, range}: {app: Application | undefined; run: Run; range: Range}): VNode {
  const end = app?.finished ?? (app?.state === 'rejected' ? app.submitted : run.until);
  const isInSight = (from: number, to: number): boolean => to >= range[0] && from <= range[1];
  return (
    <div class="bar">
      {app && app.state !== 'not submitted' && isInSight(app.submitted, end) && (
        <>
          <i class="life" style={extent(app.submitted, end, range)} />
          {app.spells.map(
            ([from, to, cause]) =>
              isInSight(from, to) && (
                <i
                  title={run.causes[cause]?.text}
                  style={{...extent(from, to, range), background: causeColour(run.causes[cause]?.kind ?? '')}}
                />
              ),
          )}
        </>
      )}
    </div>
  );
}

function Story({app, side}: {app: Application; side: string}): VNode {
  return (
    <div>
      <p>
        {side && <span class="tag">{side}</span>}{' '}
        {app.turnaround ? `It took ${app.turnaround}.` : `It is ${app.state}.`}
        {app.why && ` It waited ${app.why}.`}
      </p>
      {app.reasons.map(({code, message}) => (
        <p>
          {message} <code class="quiet">{code}</code>
        </p>
      ))}
    </div>
  );
}

/** The costliest first, so that it gets the first colour. */
function kindsOfCause({before, after}: Simulation): string[] {
  const times = new Map<string, number>();
  for (const run of before ? [before, after] : [after]) {
    for (const [from, to, cause] of run.apps.flatMap((app) => app.spells)) {
      const kind = run.causes[cause]?.kind ?? '';
      times.set(kind, (times.get(kind) ?? 0) + to - from);
    }
  }
  return [...times].sort(([, a], [, b]) => b - a).map(([kind]) => kind);
}

/** Those that lack something at the end come first. */
const weightOf = (app: Application | undefined): number => (app ? app.waited + (app.reasons.length > 0 ? 1e15 : 0) : 0);

export function Timeline({simulation, queue, axis}: {simulation: Simulation; queue: string; axis: TimeAxis}): VNode {
  const {before, after} = simulation;
  const [search, setSearch] = useState('');
  const [order, setOrder] = useState('wait');
  const [chosen, setChosen] = useState(-1);
  const rows = useMemo(() => {
    const sought = search.trim().toLowerCase();
    const all = after.apps.map((app, index) => ({app, old: before?.apps[index], index}));
    const keyOf = ({app, old}: (typeof all)[0]): number =>
      order === 'wait' ? -Math.max(weightOf(app), weightOf(old)) : app.submitted;
    return all
      .filter(({app, old}) => queue === 'root' || isWithin(app.queue, queue) || isWithin(old?.queue ?? '', queue))
      .filter(({app}) => `${app.name} ${app.user}`.toLowerCase().includes(sought))
      .sort((a, b) => keyOf(a) - keyOf(b));
  }, [simulation, queue, search, order]);
  const at = Math.max(
    rows.findIndex((row) => row.index === chosen),
    rows.length > 0 ? 0 : -1,
  );
  const current = rows[at];
  const list = useLongList(rows.length, ROW_PIXELS, at, current?.index);
  const kinds = useMemo(() => kindsOfCause(simulation), [simulation]);

  function onKey(event: KeyboardEvent): void {
    const to = rows[movedBy(event.key, at, rows.length) ?? -1];
    if (!to) return;
    event.preventDefault();
    setChosen(to.index);
  }

  function row(position: number): VNode | undefined {
    const {app, old, index} = rows[position] ?? {};
    return (
      app && (
        <div
          key={index}
          id={`app-${position}`}
          role="option"
          class="row"
          aria-selected={position === at}
          style={{top: `${position * ROW_PIXELS}px`, height: `${ROW_PIXELS}px`}}
          onClick={() => setChosen(index ?? -1)}
        >
          <div class="name" title={`${app.name} in ${app.queue}`}>
            <Swatch colour={queueColour(app.queue)} />
            <span class="cut">{app.name}</span>
          </div>
          <div class="track">
            {before && <Bar app={old} run={before} range={axis.range} />}
            <Bar app={app} run={after} range={axis.range} />
          </div>
          <div class="figure">
            {old && <span class="quiet">{old.turnaround ?? old.state} → </span>}
            {app.turnaround ?? app.state}
          </div>
        </div>
      )
    );
  }

  return (
    <div class="stack" id="timeline">
      <div class="line">
        <h3>Applications in {queue}</h3>
        <span class="quiet">
          {before && 'The upper bar is before, and the lower after. '}
          {simulation.applications > after.apps.length &&
            `Of ${counted(simulation.applications, 'application')}, these ` +
              'lack something at the end or waited longest; capsched simulate --all lists every one.'}
        </span>
        <input
          class="push"
          type="search"
          placeholder="Find a name or user"
          aria-label="Find an application"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <select aria-label="Order" value={order} onChange={(event) => setOrder(event.currentTarget.value)}>
          <option value="wait">Longest wait first</option>
          <option value="time">As submitted</option>
        </select>
      </div>
      <ul class="legend">
        <li>
          <Swatch colour="var(--running)" />
          running
        </li>
        {kinds.map((kind) => (
          <li>
            <Swatch colour={causeColour(kind)} />
            {kind}
          </li>
        ))}
      </ul>
      <div
        class={`long-list apps ${before ? 'compared' : ''}`}
        role="listbox"
        aria-label="Applications"
        tabIndex={0}
        aria-activedescendant={current && `app-${at}`}
        ref={list.scroller}
        onScroll={list.onScroll}
        onKeyDown={onKey}
      >
        <div class="heading" style={{height: `${ROW_PIXELS}px`}} aria-hidden>
          <div>{counted(rows.length, 'application')}</div>
          <div class="ticks">
            {axis.clock.ticks(axis.range, TICKS).map((tick) => (
              <span style={{left: `${along(tick, axis.range)}%`}}>{axis.clock.tick(tick)}</span>
            ))}
          </div>
          <div class="figure">Turnaround</div>
        </div>
        <div class="rows" style={{height: `${rows.length * ROW_PIXELS}px`}}>
          {list.drawn.map(row)}
        </div>
      </div>
      {current && (
        <div id="story">
          <p>
            <b>{current.app.name}</b>, submitted by {current.app.user} to <QueueLink path={current.app.queue} stays />{' '}
            at {axis.clock.instant(current.app.submitted)}
          </p>
          {current.old && <Story app={current.old} side="Before" />}
          <Story app={current.app} side={current.old ? 'After' : ''} />
        </div>
      )}
    </div>
  );
}
