// Opens dropped files as a new work, or adds them to the open one. What the program refuses changes nothing.
import {Refusal} from '../engine/client';
import type {TextFile} from '../engine/protocol';
import {assembled, judge, mainAmong, withOthers} from './assembling';
import {bench} from './bench';
import {type Dropped, type Role, complaintOf, identify} from './dropped';
import {type Named, type Work, filesIn, withFiles, withFolder} from './work';

const MOST_NAMED = 8;

async function tellUnread(names: string[], files: Dropped[]): Promise<void> {
  if (names.length === 0) return;
  const named = names.slice(0, MOST_NAMED);
  const complaints = await Promise.all(
    files.filter((file) => named.some((name) => file.name.endsWith(name))).map(complaintOf),
  );
  const listed = named.join(', ') + (names.length > MOST_NAMED ? ', and more' : '');
  const title = `Left out, as the scheduler does not read them: ${listed}`;
  bench.say({kind: 'note', title, detail: complaints.filter(Boolean).join('\n')});
}

async function openNew(main: Dropped, files: Dropped[], title?: string): Promise<void> {
  const [work, unread, fault] = await assembled(main, files, title);
  const open = (): void => {
    // An example has no secrets, and its comments explain it.
    const unmasked = [...work.files].map(([path, file]): [string, TextFile] => [path, {...file, hidden: []}]);
    bench.open(title ? withFiles(work, unmasked) : work);
    void tellUnread(unread, files);
  };
  if (!fault || !bench.work) return open();
  bench.say({
    kind: 'error',
    title: `${main.name} was not opened, and your work is as it was.`,
    detail: fault,
    action: {name: 'Open it anyway', run: open},
  });
}

async function addTo(open: Work, files: Dropped[]): Promise<void> {
  const [work, unread] = await withOthers(open, files);
  const [now, before] = [await judge(work), await judge(open)];
  const objection = now.refusal ?? now.fault;
  if (objection && objection !== (before.refusal ?? before.fault)) throw new Refusal(objection);
  if (bench.work !== open) return bench.work && addTo(bench.work, files);
  bench.change(work);
  return tellUnread(unread, files);
}

async function compareWith(files: Dropped[]): Promise<void> {
  const main = await mainAmong(files, undefined);
  if (!main) return;
  const [other, , fault] = await assembled(main, files);
  if (fault) throw new Refusal(fault);
  if (bench.work) bench.change(withFolder(bench.work, 'original', other.conf, filesIn(other, 'conf')));
}

/** Without a role, each file's content says what it is. Only an example has a title. */
export function takeFiles(given: Named[], {role, title}: {role?: Role; title?: string} = {}): Promise<void> {
  const what = given.length === 1 ? `${given[0]?.name} was` : 'These files were';
  bench.say(undefined);
  return bench.attempt(
    `${what} not opened${bench.work ? ', and your work is as it was' : ''}.`,
    async () => {
      const files: Dropped[] = [];
      for (const file of given)
        files.push(role && role !== 'original' ? {...file, role, siteFile: ''} : await identify(file));
      if (role === 'original') return compareWith(files);
      const main = await mainAmong(files, title ? undefined : bench.work);
      if (main) return openNew(main, files, title);
      if (bench.work && files.length > 0) return addTo(bench.work, files);
    },
    'Reading…',
  );
}
