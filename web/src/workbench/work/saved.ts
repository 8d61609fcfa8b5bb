// Keeps each work in the browser's storage, so that a reload or a closed tab loses nothing.
import {createStore, del, entries, get, set, update} from 'idb-keyval';

import {type Named, type Work, isEdited} from './work';

/** A larger log must be dropped again after a reload. */
const MOST_WORKLOAD_BYTES = 64 * 2 ** 20;

const works = createStore('capsched-works', 'works');
const workloads = createStore('capsched-workloads', 'workloads');

export interface Saved {
  version: 1;
  /** Its workload is stored apart, since that seldom changes. */
  work: Work;
  workloadNames: string[];
  isEdited: boolean;
  savedAt: number;
  /** Tells one save from any other. */
  stamp: string;
}

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');

/** The newest first. */
export async function listSaved(): Promise<[string, Saved][]> {
  return (await entries<string, Saved>(works)).sort(([, a], [, b]) => b.savedAt - a.savedAt);
}

export async function forget(id: string): Promise<void> {
  await Promise.all([del(id, works), del(id, workloads)]);
}

/** The place of one work. */
export class Shelf {
  /** Whether an earlier visit left a work here. */
  wasLoaded = false;
  private stamp = '';
  private workload: Named[] | undefined;

  constructor(public id: string) {}

  /** `lost` has the names of a workload that could not be kept. */
  async load(): Promise<{work: Work; lost: string[]} | undefined> {
    const [saved, workload = []] = await Promise.all([get<Saved>(this.id, works), get<Named[]>(this.id, workloads)]);
    if (!saved) return undefined;
    [this.wasLoaded, this.stamp, this.workload] = [true, saved.stamp, workload];
    return {work: {...saved.work, workload}, lost: workload.length > 0 ? [] : saved.workloadNames};
  }

  /** If another tab has saved other edits here meanwhile, those stay, and this one takes a new id. */
  async save(work: Work): Promise<void> {
    const next: Saved = {
      version: 1,
      work: {...work, workload: []},
      isEdited: isEdited(work),
      savedAt: Date.now(),
      workloadNames: work.workload.map(({name}) => name),
      stamp: newId(),
    };
    let isTaken = false;
    await update<Saved>(
      this.id,
      (old) => ((isTaken = old !== undefined && old.stamp !== this.stamp) && old ? old : next),
      works,
    );
    if (isTaken) {
      [this.id, this.workload] = [newId(), undefined];
      return this.save(work);
    }
    this.stamp = next.stamp;
    if (work.workload === this.workload) return;
    const bytes = work.workload.reduce((sum, {data}) => sum + data.size, 0);
    // The edits are safe without it.
    await set(this.id, bytes > MOST_WORKLOAD_BYTES ? [] : work.workload, workloads).catch(() =>
      del(this.id, workloads),
    );
    this.workload = work.workload;
  }
}
