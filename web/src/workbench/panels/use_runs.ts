// The long jobs on a workload: a simulation, a search for settings, and the report. One runs at a time.
import {useEffect, useRef, useState} from 'preact/hooks';

import {Cancelled, Refusal, engines, jsonOf, textOf} from '../engine/client';
import type {Reply, Request} from '../engine/protocol';
import type {View} from '../engine/replies';
import {bench} from '../work/bench';
import {exported, save} from '../work/edits';
import {
  SCHEDULER_FILE,
  type Work,
  confOf,
  filesIn,
  isEdited,
  onWorkload,
  option,
  requestOf,
  rewritten,
  viewOf,
  withFolder,
} from '../work/work';

/** By the options of simulate. */
export type RunOptions = Partial<Record<'scheduler' | 'from' | 'to' | 'until' | 'scale' | 'renamed', string>>;

export interface Runs {
  options: RunOptions;
  setOptions: (options: RunOptions) => void;
  /** While a job runs. */
  progress?: string;
  refusal?: string;
  result?: {view: View; work: Work; options: RunOptions; tuning?: string};
  simulate: () => void;
  tune: () => void;
  report: () => void;
  cancel: () => void;
}

/** An original that Hadoop would not start with has nothing to compare. */
async function against(work: Work): Promise<string[]> {
  if (!isEdited(work)) return [];
  const {status} = await engines.quick.run(requestOf(work, 'check', confOf(work, 'original')));
  return status === 0 ? option('before', confOf(work, 'original')) : [];
}

export function useRuns(): Runs {
  const [options, setOptions] = useState<RunOptions>({});
  const [state, setState] = useState<Pick<Runs, 'progress' | 'refusal' | 'result'>>({});
  const current = useRef<object>();
  const cancel = (): void => {
    current.current = undefined;
    engines.long.cancel();
    setState(({result}) => ({result}));
  };
  useEffect(() => cancel, []);

  type Play = (work: Work, request: Request) => Promise<Reply>;

  function start(first: string, job: (work: Work, play: Play) => Promise<Runs['result']>): void {
    cancel();
    const [mine, {work}] = [(current.current = {}), bench];
    const update = (made: typeof state): void =>
      void (current.current === mine && setState(({result}) => ({result, ...made})));
    const words = Object.entries(options).flatMap(([name, typed]) =>
      typed.split(/\s+/).flatMap((one) => option(name, one)),
    );
    const play: Play = (on, request) =>
      current.current !== mine
        ? Promise.reject(new Cancelled())
        : engines.long.ask(
            on.workload.length > 0 ? onWorkload(on, {...request, words: [...request.words, ...words]}) : request,
            (progress) => update({progress}),
          );
    if (!work) return;
    update({progress: first});
    job(work, play).then(
      (result) => update(result ? {result} : {}),
      (error: Error) => update({refusal: error.message}),
    );
  }

  async function simulated(work: Work, play: Play): Promise<NonNullable<Runs['result']>> {
    const view = jsonOf<View>(await play(work, viewOf(work, ...(await against(work)))));
    if (!view.simulation) throw new Refusal(view.verdict);
    return {view, work, options};
  }

  async function tuned(given: Work, play: Play): Promise<Runs['result']> {
    const work = await exported(given);
    const reply = await play(work, {
      collect: ['tuned'],
      ...requestOf(work, 'tune', confOf(work), ...option('policy', work.given.policy), '--output=tuned', '--jobs=1'),
    });
    const files = new Map(
      [...reply.collected]
        .map(([path, file]) => [path.slice('tuned/'.length), file] as const)
        .map(([name, file]) => [name, rewritten(work.files.get(`conf/${name}`), file)]),
    );
    if (files.size === 0) throw new Refusal(textOf(reply));
    if (bench.work !== given) throw new Refusal('The files changed during the search, so its result was not applied.');
    const others = [...filesIn(work, 'conf')].filter(([name]) => name !== work.conf.name);
    const next = withFolder(
      work,
      'conf',
      {name: SCHEDULER_FILE, isXml: true, hasSite: work.conf.hasSite || files.size > 1},
      new Map([...others, ...files]),
    );
    bench.change(next);
    return {...(await simulated(next, play)), tuning: textOf(reply).replace(/^Wrote tuned.*\n/m, '')};
  }

  async function reported(work: Work, play: Play): Promise<undefined> {
    save(
      'report.html',
      await play(
        work,
        requestOf(
          work,
          'report',
          confOf(work),
          ...(await against(work)),
          ...option('policy', work.given.policy),
          '--output=-',
        ),
      ),
    );
  }

  return {
    ...state,
    options,
    setOptions,
    cancel,
    simulate: () => start('reading the workload', simulated),
    tune: () => start('reading the workload', tuned),
    report: () => start('writing the report', reported),
  };
}
