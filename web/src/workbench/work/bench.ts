// The open work: it takes changes, saves them, and tells the page.
import {useLayoutEffect, useState} from 'preact/hooks';

import {Cancelled} from '../engine/client';
import {History} from './history';
import {Shelf, forget, newId} from './saved';
import {type Work, isEdited} from './work';

const SAVE_PAUSE_MS = 150;

export interface Notice {
  kind: 'error' | 'warning' | 'note';
  title: string;
  /** The program's words. */
  detail?: string;
  action?: {name: string; run: () => void};
}

class Bench {
  history: History | undefined;
  notice: Notice | undefined;
  /** What the page is waiting for, if that may take a while. */
  activity = '';
  saving: 'saved' | 'saving' | 'failed' = 'saved';
  private shelf = new Shelf('');
  private saves: Promise<void> = Promise.resolve();
  private readonly listeners = new Set<() => void>();

  get work(): Work | undefined {
    return this.history?.work;
  }

  get id(): string {
    return this.history ? this.shelf.id : '';
  }

  /** The work that was open stays in the list of saved ones, if anything was done to it. */
  open(work: Work | undefined, shelf?: Shelf): void {
    if (this.saving === 'failed' && !confirm('This browser could not keep your edits. Leave them?')) return;
    const {history, shelf: old} = this;
    if (history && !history.canUndo && !history.canRedo && !isEdited(history.work) && !old.wasLoaded) {
      this.saves = this.saves.then(() => forget(old.id)).catch(() => undefined);
    }
    [this.history, this.shelf, this.saving] = [work && new History(work), shelf ?? new Shelf(newId()), 'saved'];
    this.notice = undefined;
    if (!shelf) this.save();
    this.tell();
  }

  async resume(id: string): Promise<void> {
    await this.settled();
    const shelf = new Shelf(id);
    const saved = await shelf.load().catch(() => undefined);
    this.open(saved?.work, shelf);
    if (!saved) return this.say({kind: 'note', title: 'That work is not in this browser.'});
    if (saved.lost.length > 0)
      this.say({kind: 'note', title: `This browser has not kept these, so drop them again: ${saved.lost.join(', ')}`});
  }

  /** Until all saves so far are done. */
  settled(): Promise<void> {
    return this.saves;
  }

  change(work: Work, gesture?: unknown): void {
    this.history?.push(work, gesture);
    this.changed();
  }

  step(way: 'undo' | 'redo'): void {
    this.history?.[way]();
    this.notice = undefined;
    this.changed();
  }

  say(notice: Notice | undefined): void {
    this.notice = notice;
    this.tell();
  }

  /** A failure becomes a notice under that title. */
  async attempt(title: string, job: () => Promise<void>, activity = ''): Promise<void> {
    this.activity = activity;
    this.tell();
    try {
      await job();
    } catch (error) {
      if (!(error instanceof Cancelled)) this.notice = {kind: 'error', title, detail: (error as Error).message};
    }
    this.activity = '';
    this.tell();
  }

  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  private changed(): void {
    this.save();
    this.tell();
  }

  private save(): void {
    const {history, shelf} = this;
    if (!history) return;
    const {work} = history;
    if (this.saving !== 'failed') this.saving = 'saving';
    this.saves = this.saves.then(async () => {
      if (history.work !== work) return;
      // The recheck goes first.
      await new Promise((resolve) => setTimeout(resolve, SAVE_PAUSE_MS));
      const {work: latest} = history;
      const outcome = await shelf.save(latest).then(
        () => 'saved' as const,
        () => 'failed' as const,
      );
      if (history === this.history && history.work === latest) this.saving = outcome;
      this.tell();
    });
  }

  private tell(): void {
    for (const listener of this.listeners) listener();
  }
}

export const bench = new Bench();

/** Draws the component again whenever the bench changes. */
export function useBench(): void {
  const [, setTurn] = useState(0);
  useLayoutEffect(() => bench.listen(() => setTurn((turn) => turn + 1)), []);
}
