// The queues on one label and in one resource, before and after a change, with what is marked on them.
import {createContext} from 'preact';
import {useContext} from 'preact/hooks';

import type {Change, Diagnostic, Movement, Row, Sheet, TreeData} from '../data';
import {queueColour} from '../shared/colours';

export interface Cell {
  capacity: string;
  /** 0 in a rejected tree. */
  amount: number;
  isAmount: boolean;
  min: string;
  max: string;
}

export type Side = 'before' | 'after';

export interface Queue {
  path: string;
  name: string;
  /** In the tree after the change; -1 if it is removed. */
  index: number;
  depth: number;
  parent: Queue | undefined;
  children: Queue[];
  stopped: boolean;
  before?: Cell;
  after?: Cell;
  movement?: Movement;
  /** Its errors and warnings, the gravest first. */
  problems: Diagnostic[];
  /** The gravest of those below it. */
  problemBelow?: Diagnostic;
}

export interface Scene {
  root: Queue;
  byPath: Map<string, Queue>;
  types: string[];
  hasCluster: boolean;
  hasBefore: boolean;
}

export interface SceneParts {
  tree: TreeData;
  sheet: Sheet;
  type: string;
  diagnostics: Diagnostic[];
  before?: {tree: TreeData; rows: Row[]; changes: Change[]};
}

function cellOf(row: Row | undefined, type: number): Cell {
  const [capacity, ...figures] = row ?? [''];
  const [amount, isAmount, min, max] = figures[type] ?? [0, true, '–', '–'];
  return {capacity, amount, isAmount, min, max};
}

function addSide(byPath: Map<string, Queue>, side: Side, tree: TreeData, rows: Row[], type: string): void {
  const made: Queue[] = [];
  tree.queues.forEach(({path, name, parent: at, stopped = false}, index) => {
    let queue = side === 'before' ? byPath.get(path) : undefined;
    if (!queue) {
      const parent = made[at];
      const depth = parent ? parent.depth + 1 : 0;
      queue = {path, name, index: side === 'after' ? index : -1, depth, parent, children: [], stopped, problems: []};
      parent?.children.push(queue);
      byPath.set(path, queue);
    }
    queue[side] = cellOf(rows[index], tree.types.indexOf(type));
    made.push(queue);
  });
}

function markProblem(queue: Queue | undefined, problem: Diagnostic): void {
  queue?.problems.push(problem);
  for (let above = queue?.parent; above && !above.problemBelow; above = above.parent) above.problemBelow = problem;
}

export function sceneOf({tree, sheet, type, diagnostics, before}: SceneParts): Scene {
  const byPath = new Map<string, Queue>();
  addSide(byPath, 'after', tree, sheet.rows, type);
  if (before) addSide(byPath, 'before', before.tree, before.rows, type);
  const root = byPath.get('root');
  if (!root) throw new Error('a tree has no root');

  for (let level = [root]; level.length > 0; level = level.flatMap((queue) => queue.children)) {
    for (const queue of level) queueColour(queue.path);
  }
  for (const severity of ['error', 'warning']) {
    for (const problem of diagnostics.filter((one) => one.severity === severity)) {
      for (const path of new Set([problem.queue, ...problem.covers])) markProblem(byPath.get(path), problem);
    }
  }
  for (const {queue: path, label = '', movements} of before?.changes ?? []) {
    const queue = byPath.get(path);
    if (queue && movements && label === sheet.label) queue.movement = movements.find((one) => one.resource === type);
  }
  return {root, byPath, types: tree.types, hasCluster: tree.hasCluster, hasBefore: before !== undefined};
}

export const isWithin = (path: string, top: string): boolean => path === top || path.startsWith(`${top}.`);

/** A queue that has gone gives way to the nearest above it. */
export function nearest(scene: Scene, path: string): Queue {
  const above = path.slice(0, Math.max(path.lastIndexOf('.'), 0));
  return scene.byPath.get(path) ?? (above ? nearest(scene, above) : scene.root);
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export const useScene = (): Scene | undefined => useContext(SceneContext);
