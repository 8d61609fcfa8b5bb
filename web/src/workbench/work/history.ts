// A work with its undo and redo.
import type {Work} from './work';

const MOST_STEPS = 200;
/** Of text, in all steps together. */
const MOST_CHARACTERS = 100e6;

export class History {
  private past: Work[] = [];
  private future: Work[] = [];
  private gesture: unknown;

  constructor(public work: Work) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** The work as it was when that gesture began. */
  before(gesture: unknown): Work {
    return gesture !== undefined && gesture === this.gesture ? (this.past.at(-1) ?? this.work) : this.work;
  }

  /** The changes of one gesture, such as a drag or a burst of typing, are one step. */
  push(work: Work, gesture?: unknown): void {
    if (gesture === undefined || gesture !== this.gesture) {
      const size = [...work.files.values()].reduce((most, file) => Math.max(most, file.text.length), 1);
      this.past = [...this.past, this.work].slice(-Math.min(MOST_STEPS, Math.ceil(MOST_CHARACTERS / size)));
    }
    [this.work, this.future, this.gesture] = [work, [], gesture];
  }

  undo(): void {
    this.move(this.past, this.future);
  }

  redo(): void {
    this.move(this.future, this.past);
  }

  private move(from: Work[], to: Work[]): void {
    const work = from.pop();
    if (!work) return;
    to.push(this.work);
    [this.work, this.gesture] = [work, undefined];
  }
}
