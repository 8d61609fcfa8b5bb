// The page of an open work: the tree and the source side by side, and their consequences below.
import type {VNode} from 'preact';
import {useEffect, useLayoutEffect, useMemo, useRef, useState} from 'preact/hooks';

import {Diagnostics, type Handling} from '../findings/diagnostics';
import {PolicyVerdict, Verdict, isViolation} from '../findings/verdict';
import {SceneContext} from '../queues/scene';
import {ChoiceContext, useChoice, within} from '../shared/choice';
import {forgetQueueColours} from '../shared/colours';
import {Status} from '../shared/parts';
import {Bar} from './bar';
import type {View} from './engine/replies';
import {Notices} from './notices';
import {ChangesPanel} from './panels/changes';
import {InputsPanel} from './panels/inputs';
import {PolicyPanel} from './panels/policy';
import {QueuePanel} from './panels/queue';
import {SimulationPanel} from './panels/simulation';
import {type Submission, SubmissionPanel} from './panels/submission';
import {type Runs, useRuns} from './panels/use_runs';
import type {Reveal} from './source/editor';
import {Source} from './source/source';
import {type Tab, Tabs} from './tabs';
import {Tree} from './tree/tree';
import {type Consequences, useConsequences} from './use_consequences';
import {editOrTell} from './work/edits';
import type {Work} from './work/work';

const mend = (): void => void editOrTell({command: ['check'], words: ['--fix']});

/** `simulated` has the policy's goals too. */
function Verdicts({check, change, simulated}: Consequences & {simulated: View | undefined}): VNode {
  return (
    <div class="verdicts" role="status" aria-busy={!check.isCurrent}>
      {check.value ? (
        <Verdict id="verdict" findings={check.value} />
      ) : (
        <Status id="verdict" kind={check.refusal ? 'error' : 'note'}>
          {check.refusal?.split('\n')[0] ?? 'Checking…'}
        </Status>
      )}
      {change.value && <Verdict id="refresh" findings={change.value} />}
      {check.value && <PolicyVerdict id="policy" findings={simulated ?? check.value} />}
    </div>
  );
}

function tabsOf({check: {value, refusal}, change}: Consequences): Tab[] {
  const problems = value?.diagnostics.filter(({severity}) => severity !== 'note') ?? [];
  const isGrave = refusal ?? problems.some(({severity}) => severity === 'error');
  return [
    {id: '', title: 'Problems', count: refusal ? 1 : problems.length, tone: isGrave ? 'error' : 'warning'},
    {id: 'changes', title: 'Changes', count: change.value?.comparison?.changes.length},
    {id: 'queue', title: 'Selected queue'},
    {id: 'submission', title: 'Try a submission'},
    {id: 'policy', title: 'Policy', count: problems.filter(isViolation).length, tone: 'error'},
    {id: 'simulation', title: 'Simulation'},
    {id: 'inputs', title: 'More inputs'},
  ];
}

function Panels({
  work,
  found,
  runs,
  setReveal,
}: {
  work: Work;
  found: Consequences;
  runs: Runs;
  setReveal: (reveal: Reveal) => void;
}): VNode {
  const {tab, choose} = useChoice();
  const [submission, setSubmission] = useState<Submission>({});
  const {
    check: {value: view, refusal},
    change,
    shown,
    scene,
  } = found;
  const show = (file: string, line = 1): void => setReveal({file, line, takesFocus: true});
  const handling: Handling = {
    mend,
    place: ({file, line, place}) =>
      work.files.has(file) && !file.startsWith('original/') ? (
        <button type="button" class="link" onClick={() => show(file, line)}>
          {place.slice(place.indexOf('/') + 1)}
        </button>
      ) : undefined,
  };
  const panel = new Map([
    ['changes', () => <ChangesPanel work={work} view={view} change={change} />],
    [
      'queue',
      () =>
        scene && shown && <QueuePanel scene={scene} view={shown} changes={change.value?.comparison?.changes ?? []} />,
    ],
    ['submission', () => <SubmissionPanel work={work} submission={submission} onChange={setSubmission} />],
    ['policy', () => <PolicyPanel work={work} view={view} handling={handling} onEdit={show} />],
    ['simulation', () => <SimulationPanel work={work} view={view} runs={runs} />],
    ['inputs', () => <InputsPanel work={work} />],
  ]).get(tab);
  const problems = (): VNode | undefined =>
    refusal ? (
      <pre class="refusal">{refusal}</pre>
    ) : (
      view && <Diagnostics diagnostics={view.diagnostics} handling={handling} />
    );
  return (
    <section class="card" id="panels">
      <header>
        <Tabs name="Consequences" tabs={tabsOf(found)} chosen={panel ? tab : ''} onChoose={(id) => choose({tab: id})} />
      </header>
      <div role="tabpanel" aria-busy={!change.isCurrent}>
        {(panel ?? problems)()}
      </div>
    </section>
  );
}

/** The source follows the selection, but not an edit of the selected queue. */
function useReveal({check: {value}}: Consequences): [Reveal | undefined, (reveal: Reveal) => void] {
  const [reveal, setReveal] = useState<Reveal>();
  const selected = value?.selected;
  const followed = useRef('root ');
  useLayoutEffect(() => {
    if (!selected || followed.current === `${selected.path} ${value.sheet.label}`) return;
    followed.current = `${selected.path} ${value.sheet.label}`;
    setReveal({file: selected.file, line: selected.line, takesFocus: false});
  }, [selected]);
  return [reveal, setReveal];
}

/** A workload that is dropped on an open work is played at once. */
function useDroppedWorkload({workload}: Work, runs: Runs): void {
  const {choose} = useChoice();
  const known = useRef(new WeakSet([workload])).current;
  useEffect(() => {
    if (known.has(workload)) return;
    known.add(workload);
    choose({tab: 'simulation'});
    runs.simulate();
  }, [workload]);
}

export function Desk({work}: {work: Work}): VNode {
  useState(forgetQueueColours);
  const address = useChoice();
  const found = useConsequences(work, address);
  const {check, checked, shown, scene, pictured} = found;
  const choice = useMemo(
    () => within(address, shown?.labels, scene?.types),
    [address, shown?.labels?.includes(address.label), scene?.types.includes(address.type)],
  );
  const [reveal, setReveal] = useReveal(found);
  const runs = useRuns();
  useDroppedWorkload(work, runs);
  const isStale = shown !== check.value;
  // Typing draws this component again, and must not wait for a large tree.
  const tree = useMemo(
    () =>
      scene && shown ? (
        <Tree view={shown} scene={scene} pictured={pictured} isStale={isStale} checked={checked} />
      ) : (
        <section class="card" id="queues">
          <p class="quiet">{check.isCurrent && 'The queues show once the file can be read.'}</p>
        </section>
      ),
    [scene, pictured, isStale, !scene && check.isCurrent],
  );

  return (
    <ChoiceContext.Provider value={choice}>
      <SceneContext.Provider value={scene}>
        <Bar work={work} view={check.value} onReport={runs.report} />
        <main class="stack desk">
          <Verdicts {...found} simulated={runs.result?.work === work ? runs.result.view : undefined} />
          <div class="side-by-side">
            {tree}
            <Source
              work={work}
              reveal={reveal}
              onMend={mend}
              diagnostics={check.isCurrent ? check.value?.diagnostics : undefined}
            />
          </div>
          <Panels work={work} found={found} runs={runs} setReveal={setReveal} />
        </main>
        <Notices runs={runs} />
      </SceneContext.Provider>
    </ChoiceContext.Provider>
  );
}
