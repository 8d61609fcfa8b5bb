// The changes of the tree that the page offers: what each asks, and the command that it stands for.
import type {Queue, Scene} from '../../queues/scene';
import {isWithin} from '../../queues/scene';
import type {Edit} from '../work/edits';
import {option} from '../work/work';

export interface Question {
  name: string;
  title: string;
  value?: string;
  hint?: string;
  isRequired?: boolean;
  choices?: string[];
}

export interface Action {
  title: string;
  verb: string;
  questions: Question[];
  /** The edit, and the queue to select after it. */
  plan: (answer: (name: string) => string) => [Edit, string];
}

const exists = (queue: Queue): boolean => queue.after !== undefined;
const isLeaf = (queue: Queue): boolean => queue.parent !== undefined && !queue.children.some(exists);
const queueEdit = (verb: string, ...words: string[]): Edit => ({command: ['queue', verb], words});

function parentsIn(scene: Scene, outside?: Queue): string[] {
  return [...scene.byPath.values()]
    .filter((queue) => exists(queue) && !isLeaf(queue) && !(outside && isWithin(queue.path, outside.path)))
    .map(({path}) => path);
}

const PEOPLE = 'u:alice,g:analysts';

export const add = (scene: Scene, queue: Queue): Action => ({
  title: 'Add a queue',
  verb: 'Add',
  questions: [
    {name: 'name', title: 'Name', isRequired: true},
    {
      name: 'capacity',
      title: 'Capacity',
      value: '10%',
      isRequired: true,
      hint: 'A percentage of the parent, a weight such as 2w, or [memory=64Gi,vcores=16]',
    },
    {name: 'parent', title: 'Under', choices: parentsIn(scene), value: (isLeaf(queue) ? queue.parent : queue)?.path},
    {name: 'from', title: 'Taken from', hint: 'Siblings, such as a,b; all of them if empty'},
    {name: 'submit', title: 'Who may submit', hint: PEOPLE},
    {name: 'map', title: 'Whose jobs go there', hint: PEOPLE},
  ],
  plan: (answer) => {
    const path = `${answer('parent')}.${answer('name')}`;
    return [
      queueEdit('add', path, ...['capacity', 'from', 'submit', 'map'].flatMap((one) => option(one, answer(one)))),
      path,
    ];
  },
});

export const remove = (_: Scene, queue: Queue): Action => ({
  title: `Remove ${queue.path}`,
  verb: 'Remove',
  questions: [
    {name: 'to', title: 'Its share goes to', hint: 'Siblings, such as a,b; all of them if empty'},
    {name: 'remap', title: 'Its mappings lead to', hint: 'A leaf; they are removed if empty'},
  ],
  plan: (answer) => [
    queueEdit('remove', queue.path, ...option('to', answer('to')), ...option('remap', answer('remap'))),
    queue.parent?.path ?? 'root',
  ],
});

export const rename = (_: Scene, queue: Queue): Action => ({
  title: `Rename ${queue.path}`,
  verb: 'Rename',
  questions: [{name: 'name', title: 'New name', value: queue.name, isRequired: true}],
  plan: (answer) => [queueEdit('rename', queue.path, answer('name')), `${queue.parent?.path}.${answer('name')}`],
});

export const canMoveTo = (queue: Queue, parent: Queue): boolean =>
  exists(parent) && !isLeaf(parent) && parent !== queue.parent && !isWithin(parent.path, queue.path);

export const move = (scene: Scene, queue: Queue): Action => ({
  title: `Move ${queue.path}`,
  verb: 'Move',
  questions: [
    {
      name: 'parent',
      title: 'New parent',
      isRequired: true,
      choices: parentsIn(scene, queue).filter((path) => path !== queue.parent?.path),
    },
    {name: 'capacity', title: 'Capacity there', hint: 'If empty, every leaf keeps its guarantee'},
  ],
  plan: (answer) => [
    queueEdit('move', queue.path, answer('parent'), ...option('capacity', answer('capacity'))),
    `${answer('parent')}.${queue.path.slice(queue.path.lastIndexOf('.') + 1)}`,
  ],
});

export const split = (_: Scene, queue: Queue): Action => ({
  title: `Split ${queue.path}`,
  verb: 'Split',
  questions: [
    {
      name: 'children',
      title: 'Children',
      isRequired: true,
      hint: 'nightly=70 hourly=30, or names alone for even parts. Its mappings lead to the first.',
    },
  ],
  plan: (answer) => [queueEdit('split', queue.path, ...answer('children').split(/[\s,]+/)), queue.path],
});

export const convert = (_: Scene, queue: Queue): Action => ({
  title: 'Convert all capacities',
  verb: 'Convert',
  questions: [{name: 'to', title: 'To', choices: ['weights', 'percentages', 'absolute'], hint: 'No guarantee moves.'}],
  plan: (answer) => [{command: ['convert'], words: option('to', answer('to'))}, queue.path],
});

const belowRoot = (queue: Queue): boolean => exists(queue) && queue.parent !== undefined;

export const ACTIONS = [
  {name: 'Add', make: add, suits: exists, keys: ['Insert', '+']},
  {name: 'Remove', make: remove, suits: belowRoot, keys: ['Delete']},
  {name: 'Rename', make: rename, suits: belowRoot, keys: ['F2']},
  {name: 'Move', make: move, suits: belowRoot, keys: ['m']},
  {name: 'Split', make: split, suits: (queue: Queue): boolean => exists(queue) && isLeaf(queue), keys: []},
  {name: 'Convert', make: convert, suits: (): boolean => true, keys: []},
];
