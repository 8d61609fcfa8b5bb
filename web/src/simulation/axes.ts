// The ticks and words of time and of amounts.

/** From and to, in a run's milliseconds. */
export type Range = [number, number];

const [SECOND, MINUTE, HOUR, DAY] = [1e3, 6e4, 36e5, 864e5];
const TICK_STEPS = [
  1,
  10,
  100,
  500,
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  DAY,
  2 * DAY,
  7 * DAY,
].sort((a, b) => a - b);

/** Words a run's instants: by the cluster's clock if the workload has one, or else from its start. */
export class Clock {
  constructor(private readonly start: number | undefined) {}

  /** Round instants, at most that many. */
  ticks([from, to]: Range, most: number): number[] {
    const least = (to - from) / Math.max(most, 1);
    const step = TICK_STEPS.find((one) => one >= least) ?? Math.ceil(least / DAY) * DAY;
    const offset = this.start ?? 0;
    const ticks = [];
    for (let at = Math.ceil((from + offset) / step) * step - offset; at <= to; at += step) ticks.push(at);
    return ticks;
  }

  tick(at: number): string {
    if (this.start === undefined) return this.instant(at);
    const [date = '', time = ''] = this.instant(at).split(' ');
    return time === '00:00:00' ? date.slice(5) : time.replace(/^(..:..):00$/, '$1');
  }

  instant(at: number): string {
    if (this.start !== undefined) return new Date(this.start + at).toISOString().slice(0, 19).replace('T', ' ');
    const parts = [
      [Math.floor(at / DAY), 'd'],
      [Math.floor((at % DAY) / HOUR), 'h'],
      [Math.floor((at % HOUR) / MINUTE), 'min'],
      [Math.round(at % MINUTE) / SECOND, 's'],
    ];
    return (
      parts
        .filter(([count]) => count !== 0)
        .flat()
        .join(' ') || '0'
    );
  }
}

/** Charts draw memory in GiB, so that their ticks are round. */
export const unitOf = (type: string): number => (type === 'memory-mb' ? 1024 : 1);

/** `value` is in the charts' unit. */
export function amountText(value: number, type: string): string {
  const digits = {maximumFractionDigits: value < 1 ? 2 : 1, roundingMode: 'halfEven'} as const;
  return value.toLocaleString('en', digits) + (type === 'memory-mb' ? ' GiB' : '');
}
