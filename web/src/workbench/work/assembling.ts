// Makes a work of dropped files, or adds them to one, and asks the program whether it can read the result.
import {Refusal, engines, jsonOf, textOf} from '../engine/client';
import type {TextFile} from '../engine/protocol';
import type {View} from '../engine/replies';
import {type Dropped, decode} from './dropped';
import {exported} from './edits';
import {
  type Conf,
  type Named,
  SCHEDULER_FILE,
  type Work,
  baseName,
  confOf,
  filesIn,
  requestOf,
  viewOf,
  withFiles,
  withFolder,
  withGiven,
} from './work';

const MOST_SEARCHED_BYTES = 32 * 2 ** 20;

/** With names that are relative to the folder of `main`. */
function beside(main: Named | undefined, files: Dropped[]): Dropped[] {
  const folder = main?.name.slice(0, main.name.lastIndexOf('/') + 1) ?? '';
  return files.map((file) => ({
    ...file,
    name: file.name.startsWith(folder) ? file.name.slice(folder.length) : file.name,
  }));
}

async function newWork(main: Named, title: string): Promise<Work> {
  const file = await decode(main);
  const isXml = main.name.endsWith('.xml') || /^\s*</.test(file.text);
  const conf: Conf = {name: isXml && !main.name.endsWith('.xml') ? SCHEDULER_FILE : main.name, isXml, hasSite: false};
  return {
    title,
    conf,
    original: conf,
    given: {},
    workload: [],
    hadoop: '',
    nodes: '',
    without: '',
    env: '',
    classPath: false,
    files: new Map([
      [`conf/${conf.name}`, file],
      [`original/${conf.name}`, file],
    ]),
  };
}

/** A file that the original lacks is part of what runs today, so both sides get it. Another of its name is a change. */
function withCompanion(work: Work, name: string, file: TextFile): Work {
  const folders = work.files.has(`original/${name}`) ? ['conf'] : ['conf', 'original'];
  return withFiles(
    work,
    folders.map((folder) => [`${folder}/${name}`, file]),
  );
}

/** Hadoop reads site files only beside a capacity-scheduler.xml. */
async function withSite(given: Work, name: string, file: TextFile): Promise<Work> {
  let work = await exported(given);
  for (const folder of ['conf', 'original'] as const) {
    const files = [...filesIn(work, folder)].map(([old, one]) => [
      old === work[folder].name ? SCHEDULER_FILE : old,
      one,
    ]);
    work = withFolder(
      work,
      folder,
      {name: SCHEDULER_FILE, isXml: true, hasSite: true},
      new Map(files as [string, TextFile][]),
    );
  }
  return withCompanion(work, name, file);
}

/** Adds those that an include or a key names, and returns the names of the others. */
async function withNamedFiles(work: Work, files: Named[]): Promise<[Work, string[]]> {
  if (files.length === 0) return [work, []];
  const texts = new Map<string, TextFile>();
  for (const file of files)
    await decode(file).then(
      (text) => texts.set(file.name, text),
      () => undefined,
    );
  const withAll = [...texts].reduce((made, [name, text]) => withCompanion(made, name, text), work);
  const {read} = await engines.quick.run(viewOf(withAll));
  const named = [...texts].filter(([name]) => read.includes(`conf/${name}`));
  return [
    named.reduce((made, [name, text]) => withCompanion(made, name, text), work),
    files.map(({name}) => name).filter((name) => !read.includes(`conf/${name}`) || !texts.has(name)),
  ];
}

export async function withOthers(given: Work, files: Dropped[]): Promise<[Work, string[]]> {
  let work = given;
  const workload = files.filter(({role}) => role === 'workload').map(({name, data}) => ({name, data}));
  if (workload.length > 0) work = {...work, workload};
  for (const file of files) {
    const {role, name, siteFile} = file;
    if (role === 'site') work = await withSite(work, siteFile, await decode(file));
    if (role === 'cluster' || role === 'labels' || role === 'policy' || role === 'base') {
      work = withGiven(work, role, baseName(name), await decode(file));
    }
    if (role === 'cluster') work = {...work, nodes: ''};
  }
  const [made, unread] = await withNamedFiles(
    work,
    files.filter(({role}) => role === 'conf'),
  );
  const [only, other] = workload;
  if (!only?.name.endsWith('.json') || other || unread.length === 0) return [made, unread];
  if (!(await only.data.slice(-MOST_SEARCHED_BYTES).text()).includes('"reload"')) return [made, unread];
  const reloaded = files
    .filter(({name}) => unread.includes(name))
    .map(({name, data}) => ({name, data, isBeside: true}));
  return [{...made, workload: [only, ...reloaded]}, []];
}

/** Among several files, Hadoop reads a site file only by its own name, and in the scheduler file's folder. */
function withoutStraySites(files: Dropped[]): Dropped[] {
  const isRead = ({name, siteFile}: Dropped): boolean =>
    name === siteFile ||
    (name.replace(/ ?\(\d+\)/, '') === siteFile && !files.some((other) => other.name === siteFile));
  return files.map((file) => (file.role === 'site' && !isRead(file) ? {...file, role: 'conf'} : file));
}

async function firstWithQueues(files: Dropped[]): Promise<Dropped | undefined> {
  for (const file of files.length > 1 ? files : []) {
    const view = await newWork(file, '')
      .then((work) => engines.quick.ask(viewOf(work)))
      .then(jsonOf<View>, () => undefined);
    if (view?.tree?.queues[1]) return file;
  }
  return files[0];
}

/** A new scheduler file, or else a file that the open work names, such as an include. */
export async function mainAmong(files: Dropped[], open: Work | undefined): Promise<Dropped | undefined> {
  const confs = files.filter(({role}) => role === 'conf');
  const named = confs
    .filter(({name}) => baseName(name) === SCHEDULER_FILE)
    .sort((a, b) => a.name.length - b.name.length);
  if (named.length > 0 || !open) return named[0] ?? (await firstWithQueues(confs)) ?? files[0];
  if (confs.length === 0 || confs.some(({name}) => name === open.conf.name)) return firstWithQueues(confs);
  const [, unread] = await withNamedFiles(open, confs);
  const areLogs = files.some(({role}) => role === 'workload') && confs.every(({name}) => /\.(log|out|gz)\b/.test(name));
  return areLogs || unread.length < confs.length ? undefined : firstWithQueues(confs);
}

/** What the program says against a work: `refusal` if it has no verdict, `fault` if it finds no queues at all. */
export async function judge(work: Work): Promise<{refusal?: string; fault?: string; isLive?: boolean}> {
  const reply = await engines.quick.run(viewOf(work));
  if (reply.status === 2) return {refusal: reply.err.trim()};
  const view = jsonOf<View>(reply);
  if (view.tree) return {isLive: view.diagnostics.some(({code}) => code === 'LIVE_SETTINGS')};
  const check = await engines.quick.run(requestOf(work, 'check', confOf(work)));
  return {fault: textOf(check).trim()};
}

export async function assembled(main: Dropped, files: Dropped[], title?: string): Promise<[Work, string[], string?]> {
  const [own, ...others] = beside(main, [main, ...files.filter((file) => file !== main)]);
  const [work, unread] = await withOthers(await newWork(own ?? main, title ?? main.name), withoutStraySites(others));
  const {refusal, fault, isLive} = await judge(work);
  if (refusal) throw new Refusal(refusal);
  const conf = {...work.conf, isXml: work.conf.isXml && !isLive};
  return [{...work, conf, original: conf}, unread, fault];
}
