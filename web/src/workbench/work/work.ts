// All that the user has opened and typed, and the command lines that stand for it. A Work never changes.
import type {Files, Request, TextFile} from '../engine/protocol';

export const SCHEDULER_FILE = 'capacity-scheduler.xml';

/** The folders of the edited configuration, and of the one that it is compared with. */
export type Folder = 'conf' | 'original';
/** The files that an option of the same name gives. */
export type Given = 'cluster' | 'labels' | 'policy' | 'base';

export interface Named {
  name: string;
  data: Blob;
  /** In a workload: it is only there for an event to reload. */
  isBeside?: boolean;
}

export interface Conf {
  /** The file that has the queues. */
  name: string;
  /** Whether the tree can be edited as the file is. Any other form is exported first. */
  isXml: boolean;
  hasSite: boolean;
}

export interface Work {
  title: string;
  files: Files;
  conf: Conf;
  original: Conf;
  given: Partial<Record<Given, string>>;
  workload: Named[];
  hadoop: string;
  /** Of these three, each word is one value of the option. */
  nodes: string;
  without: string;
  env: string;
  classPath: boolean;
}

export const pathOf = (work: Work, folder: Folder = 'conf'): string => `${folder}/${work[folder].name}`;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const confOf = (work: Work, folder: Folder = 'conf'): string =>
  work[folder].hasSite && work[folder].isXml ? folder : pathOf(work, folder);

/** By their names in it. */
export function filesIn(work: Work, folder: Folder): Map<string, TextFile> {
  return new Map(
    [...work.files]
      .filter(([path]) => path.startsWith(`${folder}/`))
      .map(([path, file]) => [path.slice(folder.length + 1), file]),
  );
}

/** The names of those that differ from the original's. */
export function editedFiles(work: Work): string[] {
  const original = filesIn(work, 'original');
  return [...filesIn(work, 'conf')]
    .filter(([name, file]) => file.text !== original.get(name)?.text)
    .map(([name]) => name);
}

export const isEdited = (work: Work): boolean =>
  editedFiles(work).length > 0 || filesIn(work, 'conf').size !== filesIn(work, 'original').size;

export const withFiles = (work: Work, files: Iterable<readonly [string, TextFile]>): Work => ({
  ...work,
  files: new Map([...work.files, ...files]),
});

/** A file that the program has rewritten. If the user saw all of the old one, they see all of this. */
export const rewritten = (old: TextFile | undefined, made: TextFile): TextFile =>
  old?.hidden.length === 0 ? {...made, hidden: []} : made;

/** The folder then holds these files alone. */
export function withFolder(work: Work, folder: Folder, conf: Conf, files: Files): Work {
  const others = [...work.files].filter(([path]) => !path.startsWith(`${folder}/`));
  const own = [...files].map(([name, file]) => [`${folder}/${name}`, file] as const);
  return {...work, [folder]: conf, files: new Map([...others, ...own])};
}

/** Without a file, it takes away the one that was given. */
export function withGiven(work: Work, role: Given, name?: string, file?: TextFile): Work {
  const files = new Map(work.files);
  files.delete(work.given[role] ?? '');
  const isFree = /^\w.*\./.test(name ?? '') && !files.has(name ?? '');
  const path = name && (isFree ? name : `${role}/${name}`);
  if (path && file) files.set(path, file);
  return {...work, files, given: {...work.given, [role]: path}};
}

/** An empty value leaves the option out. */
export const option = (name: string, value: string | undefined): string[] => (value ? [`--${name}=${value}`] : []);

const each = (name: string, typed: string): string[] => typed.split(/\s+/).flatMap((word) => option(name, word));

/** `words` and the options that every command takes. */
export function requestOf(work: Work, ...words: string[]): Request {
  const {hadoop, nodes, without, env, classPath, given} = work;
  const needsOriginal = words.some((word) => /^(--before=)?original\b/.test(word));
  return {
    files: needsOriginal ? work.files : new Map([...work.files].filter(([path]) => !path.startsWith('original/'))),
    words: [
      ...words,
      ...option('hadoop', hadoop),
      ...each('nodes', nodes),
      ...each('without', without),
      ...each('env', env),
      ...(classPath ? ['--class-path'] : []),
      ...option('cluster', given.cluster),
      ...option('labels', given.labels),
      ...option('base', given.base),
    ],
  };
}

export const viewOf = (work: Work, ...words: string[]): Request =>
  requestOf(work, 'view', confOf(work), ...option('policy', work.given.policy), ...words);

export const playedFiles = (work: Work): Named[] => work.workload.filter(({isBeside}) => !isBeside);

/** The same request, played on the work's log or workload. */
export function onWorkload(work: Work, request: Request): Request {
  const [first, second] = playedFiles(work);
  if (!first) return request;
  return {
    ...request,
    blobs: {at: 'workload', list: work.workload},
    words: [...request.words, ...option('workload', second ? 'workload' : `workload/${first.name}`)],
  };
}
