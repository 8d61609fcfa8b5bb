// The small pieces that every part of a page uses.
import type {ComponentChildren, VNode} from 'preact';
import {useState} from 'preact/hooks';

import type {Direction} from '../data';

const ICONS = {
  good: 'M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M5 8.2l2.1 2.1L11 6',
  error: 'M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4',
  warning: 'M8 2L1.5 13.5h13zM8 6.5v3.2M8 11.6v.1',
  note: 'M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M8 7.4v3.8M8 5v.1',
  right: 'M6 4l4 4-4 4',
  left: 'M10 4L6 8l4 4',
  down: 'M4 6l4 4 4-4',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  undo: 'M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H7',
  redo: 'M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3',
  download: 'M8 2v8.5M4.5 7L8 10.5 11.5 7M2.5 13.5h11',
  upload: 'M8 10.5V2M4.5 5.5L8 2l3.5 3.5M2.5 13.5h11',
  play: 'M4.5 2.5v11l9-5.5z',
};

export type IconName = keyof typeof ICONS;

/** Without a label it is decoration. */
export function Icon({name, label}: {name: IconName; label?: string}): VNode {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      {label && <title>{label}</title>}
      <path d={ICONS[name]} />
    </svg>
  );
}

export function IconButton({
  name,
  label,
  disabled,
  onClick,
}: {
  name: IconName;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}): VNode {
  return (
    <button type="button" class="plain" title={label} aria-label={label} disabled={disabled} onClick={onClick}>
      <Icon name={name} />
    </button>
  );
}

export function Logo(): VNode {
  return (
    <svg class="logo" viewBox="0 0 16 16" aria-hidden>
      <path fill="#3b82e0" d="M1 1h14v4H1z" />
      <path fill="#1fa9a0" d="M1 6h9v4H1zM1 11h5v4H1z" />
      <path fill="#e8963a" d="M11 6h4v4h-4zM7 11h3v4H7z" />
    </svg>
  );
}

export const Swatch = ({colour}: {colour: string}): VNode => <span class="swatch" style={{background: colour}} />;

export function Status({
  kind,
  id,
  children,
}: {
  kind: 'good' | 'error' | 'warning' | 'note';
  id?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <p class={`status ${kind}`} id={id}>
      <Icon name={kind} />
      <span>{children}</span>
    </p>
  );
}

/** The arrow says which way the figure went, and the colour whether that is good. */
export function Delta({
  direction,
  lessIsBetter,
  children,
}: {
  direction: Direction;
  lessIsBetter?: boolean;
  children: ComponentChildren;
}): VNode {
  if (direction === 0) return <span>{children}</span>;
  return (
    <span class={direction > 0 === !lessIsBetter ? 'gain' : 'loss'}>
      {direction > 0 ? '▲' : '▼'} {children || (direction > 0 ? 'gain' : 'loss')}
    </span>
  );
}

export function Card({
  title,
  id,
  tools,
  children,
}: {
  title: ComponentChildren;
  id?: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card" id={id}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

/** `children` are the rows. */
export function Table({
  headings,
  children,
  ...names
}: {
  headings: string[];
  children: ComponentChildren;
  id?: string;
  class?: string;
}): VNode {
  return (
    <div class="scrolls">
      <table {...names}>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** Making one of these takes far longer than using it. */
const NUMBERS = new Intl.NumberFormat('en');

export const counted = (count: number, noun: string): string =>
  `${NUMBERS.format(count)} ${noun}${count === 1 ? '' : 's'}`;

/** The first of a long list, and a button for more. */
export function useFirst<Item>(items: Item[], count: number): [Item[], VNode | false] {
  const [most, setMost] = useState(count);
  const rest = items.length - most;
  return [
    items.slice(0, most),
    rest > 0 && (
      <button type="button" class="more" onClick={() => setMost(most * 4)}>
        Show more ({rest.toLocaleString('en')} left)
      </button>
    ),
  ];
}
