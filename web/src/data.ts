// What the program writes for a page. The writers are in render/html/.

export type Severity = 'error' | 'warning' | 'note';

export interface Place {
  file: string;
  line: number;
  place: string;
  excerpt: {number: number; before: string; marked: string; after: string}[];
}

export interface Diagnostic {
  severity: Severity;
  code: string;
  /** False for a note that text output leaves out. */
  shown: boolean;
  message: string;
  fix: string;
  /** Whether `check --fix` can do it. */
  mendable: boolean;
  queue: string;
  label?: string;
  /** The other queues that it sums up. */
  covers: string[];
  places: Place[];
}

/** A gain, a loss, or neither. */
export type Direction = 1 | -1 | 0;

export interface Movement {
  resource: string;
  direction: Direction;
  relative: string;
}

export interface Change {
  kind: string;
  queue: string;
  label?: string;
  subject: string;
  before: string;
  after: string;
  relative: string;
  direction: Direction;
  /** Only of a guarantee. */
  movements?: Movement[];
}

export interface Comparison {
  source: string;
  changes: Change[];
  steps: {text: string; settings: string[]}[];
}

export interface Goal {
  subject: string;
  limit: string;
  before?: {met: boolean; text: string};
  after: {met: boolean; text: string};
}

export interface Findings {
  accepted: boolean;
  hadoop: string;
  source: string;
  cluster: string;
  verdict: string;
  policy: string;
  diagnostics: Diagnostic[];
  goals: Goal[];
  comparison?: Comparison;
}

export interface TreeData {
  hasCluster: boolean;
  types: string[];
  /** Parents come first. The root is its own. */
  queues: {path: string; name: string; parent: number; stopped?: boolean}[];
}

export interface Trees {
  labels?: string[];
  tree?: TreeData;
  before?: TreeData;
}

/** The guarantee; whether that is an amount, and not of a huge made-up cluster; and it and the maximum in words. */
export type Figures = [amount: number, isAmount: boolean, min: string, max: string];
/** The figures are by resource type. A rejected tree has none. */
export type Row = [capacity: string, ...figures: Figures[]];
export type Explanation = [figure: string, value: string, ...steps: string[]];

/** One label's figures, by queue. */
export interface Sheet {
  label: string;
  rows: Row[];
  before?: Row[];
  derivations?: Explanation[][];
}

/** Each series is by resource type, then by interval. */
export interface Curve {
  queue: string;
  label: string;
  used: number[][];
  peaks: number[][];
  pending: number[][];
  limits: {at: number; min: number[]; max: number[]}[];
}

export interface Application {
  name: string;
  user: string;
  queue: string;
  state: string;
  submitted: number;
  finished?: number;
  turnaround?: string;
  waited: number;
  why: string;
  spells: [from: number, to: number, cause: number][];
  /** What it lacks at the end. */
  reasons: {code: string; message: string}[];
}

export type Span = [ms: number, text: string];

export interface QueueTimes {
  queue: string;
  apps: number;
  wait?: Span;
  p95Wait?: Span;
  turnaround?: Span;
}

/** Times are in milliseconds. */
export interface Run {
  summary: string;
  overdrafts: string[];
  types: string[];
  interval: number;
  end: number;
  /** The curves go on past the end, if the run's last moments would not show otherwise. */
  until: number;
  curves: Curve[];
  times: QueueTimes[];
  /** A row without a code is a part of the last with one. */
  costs: {share: string; time: string; code: string; text: string}[];
  causes: {code: string; kind: string; text: string}[];
  /** The same ones in both runs. */
  apps: Application[];
}

export interface Simulation {
  /** All of them, listed or not. */
  applications: number;
  /** The cluster's clock at time 0, as if it were in UTC. */
  start?: number;
  after: Run;
  before?: Run;
  whyNotBefore?: string;
}
