// The JSON of the program's commands, as far as the page reads it. workbench/page_commands.cpp has the first two.
import type {Explanation, Findings, Severity, Sheet, Simulation, Trees} from '../../data';

/** A drag from 0 to `most` sets the capacity to `before`, the number, and `after`. */
export type Capacity =
  [typed: string] | [typed: string, value: number, most: number, step: number, before: string, after: string];

export interface Setting {
  name: string;
  key: string;
  summary: string;
  value: string;
}

export interface View extends Findings, Trees {
  releases: string[];
  sheet: Sheet;
  simulation?: Simulation;
  /** What follows a queue's path in the key of its capacity on this label. */
  capacityKey?: string;
  capacities?: Capacity[];
  selected?: {path: string; file: string; line: number; explanations: Explanation[]; settings: Setting[]};
}

export interface Identity {
  role: 'conf' | 'site' | 'cluster' | 'labels' | 'policy' | 'workload';
  siteFile: string;
}

export interface Remark {
  severity: Severity;
  code: string;
  message: string;
  fix?: string;
}

export interface Edited {
  diagnostics: Remark[];
}

export interface Placed {
  diagnostics: Remark[];
  queue?: string;
  refusal?: string;
  priority?: number;
  created?: string[];
  trace?: {stage: string; rule?: number; text?: string; outcome: string}[];
}
