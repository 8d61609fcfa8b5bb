// Changes the configuration with the program's own commands, and gives its files back.
import {Refusal, engines, jsonOf, textOf} from '../engine/client';
import type {Reply, TextFile} from '../engine/protocol';
import type {Edited, Remark} from '../engine/replies';
import {bench} from './bench';
import {
  type Folder,
  SCHEDULER_FILE,
  type Work,
  baseName,
  confOf,
  editedFiles,
  pathOf,
  requestOf,
  rewritten,
  withFiles,
  withFolder,
  withGiven,
} from './work';

/** For text that the program has made of the keys that it uses, and of no others. */
export const plainFile = (text: string): TextFile => ({text, charset: 'UTF-8', hidden: []});

async function exportedFolder(work: Work, folder: Folder): Promise<Work> {
  const scheduler = await engines.quick.ask(requestOf(work, 'export', confOf(work, folder)));
  if (scheduler.out.length === 0) throw new Refusal(scheduler.err.trim());
  if (folder === 'conf') {
    const title = `${work.conf.name} is now Hadoop's XML, with the keys that the scheduler reads.`;
    const leftOut = scheduler.err.split('\n').filter((line) => line.endsWith('[KEYS_LEFT_OUT]'));
    bench.say({kind: 'note', title, detail: leftOut.join('\n')});
  }
  const site = textOf(await engines.quick.ask(requestOf(work, 'export-site', confOf(work, folder))));
  const files = new Map([[SCHEDULER_FILE, plainFile(textOf(scheduler))]]);
  if (site) files.set('yarn-site.xml', plainFile(site));
  return withFolder(work, folder, {name: SCHEDULER_FILE, isXml: true, hasSite: site !== ''}, files);
}

/** The same work as Hadoop's XML files, unless it is that already. */
export async function exported(given: Work): Promise<Work> {
  if (given.conf.isXml && !given.given.base) return given;
  return withGiven(await exportedFolder(await exportedFolder(given, 'conf'), 'original'), 'base');
}

const inWords = ({message, fix}: Remark): string => (fix ? `${message}\n  fix: ${fix}` : message);

export interface Edit {
  command: string[];
  /** What follows CONF. */
  words: string[];
  /** Each edit of one gesture starts from the work as it was before the first. */
  gesture?: unknown;
}

let last: Promise<unknown> = Promise.resolve();

async function play({command, words, gesture}: Edit): Promise<Remark[]> {
  const {history} = bench;
  if (!history) return [];
  const seen = history.work;
  const work = await exported(history.before(gesture));
  const reply = await engines.quick.ask({
    ...requestOf(work, ...command, confOf(work), ...words, '--format=json'),
    collect: [pathOf(work)],
  });
  if (bench.history !== history) return [];
  if (history.work !== seen) return play({command, words});
  const {diagnostics} = jsonOf<Edited>(reply);
  const errors = diagnostics.filter(({severity}) => severity === 'error');
  const isSame = reply.collected.get(pathOf(work))?.text === seen.files.get(pathOf(work))?.text;
  // A key may be set on the way to a sound file. A change of the tree is whole, or is not made.
  if (errors.length > 0 && (isSame || command[0] === 'queue' || command[0] === 'convert')) {
    throw new Refusal(errors.map(inWords).join('\n'));
  }
  if (isSame) return [];
  bench.change(
    withFiles(
      work,
      [...reply.collected].map(([path, made]) => [path, rewritten(work.files.get(path), made)]),
    ),
    gesture,
  );
  if (work.conf === seen.conf) bench.say(undefined);
  return diagnostics;
}

/** Edits run in order. It throws a Refusal, or gives what the program remarks on the result. */
export function edit(wanted: Edit): Promise<Remark[]> {
  const done = last.then(() => play(wanted));
  last = done.catch(() => undefined);
  return done;
}

export const editOrTell = (wanted: Edit): Promise<void> =>
  bench.attempt('That change was not made.', async () => void (await edit(wanted)));

export function save(name: string, reply: Reply): void {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(new Blob([reply.out]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function saveFile(work: Work, path: string): Promise<void> {
  save(baseName(path), await engines.quick.ask({words: [], files: work.files, output: path}));
}

export const download = (path: string): Promise<void> =>
  bench.attempt('The file was not downloaded.', async () => bench.work && saveFile(bench.work, path));

export const downloadXml = (): Promise<void> =>
  bench.attempt('The file was not downloaded.', async () => {
    await last;
    if (!bench.work) return;
    const work = await exported(bench.work);
    await saveFile(work, pathOf(work));
    const others = editedFiles(work).filter((name) => name !== work.conf.name);
    const saveOthers = (): void => void others.map((name) => saveFile(work, `conf/${name}`));
    if (others.length > 0) {
      bench.say({
        kind: 'warning',
        title: `The change is also in ${others.join(', ')}.`,
        action: {name: 'Download that too', run: saveOthers},
      });
    }
  });
