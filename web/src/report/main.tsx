// The page of capsched report.
import {type VNode, render} from 'preact';
import {useEffect, useMemo, useState} from 'preact/hooks';

import '../components.css';
import type {Explanation, Findings, Sheet, Simulation, Trees} from '../data';
import {Changes, Steps} from '../findings/changes';
import {Diagnostics} from '../findings/diagnostics';
import {PolicyVerdict, Verdict} from '../findings/verdict';
import {QueueDetails} from '../queues/details';
import {Pickers} from '../queues/links';
import {Picture} from '../queues/picture';
import {type Scene, SceneContext, nearest, sceneOf} from '../queues/scene';
import {QueueTable} from '../queues/table';
import {ChoiceContext, inAddress, useAddress, useChoice, within} from '../shared/choice';
import {embedded, unpack} from '../shared/embedded';
import {Card, Logo} from '../shared/parts';
import {SimulationView} from '../simulation/simulation';
import './report.css';

/** The long parts are packed. There is a sheet for each label. */
const data = embedded<
  Findings & Trees & {findings?: string; simulation?: string; limits?: string; sheets?: string[]}
>();
const {tree, before, labels = []} = data;

async function part<Value>(packed: string | undefined): Promise<Value | undefined> {
  return packed ? ((await unpack(packed, 'deflate').json()) as Value) : undefined;
}

const sheetOf = (label: string): Promise<Sheet | undefined> => part(data.sheets?.[Math.max(labels.indexOf(label), 0)]);

interface Unpacked {
  sheet?: Sheet;
  limits?: Explanation[][];
  simulation?: Simulation;
}

function Heading(): VNode {
  const {comparison} = data;
  return (
    <header class="stack">
      <div class="title">
        <Logo />
        <div>
          <h1>{comparison ? `${comparison.source} → ${data.source}` : data.source}</h1>
          <p id="cluster" class="quiet">
            Hadoop {data.hadoop} · {data.cluster || 'no cluster was given'}
          </p>
        </div>
      </div>
      <Verdict id="verdict" findings={data} />
      <PolicyVerdict id="policy" findings={data} />
    </header>
  );
}

function Queues({scene, sheet, limits}: {scene: Scene} & Unpacked): VNode {
  const queue = nearest(scene, useChoice().queue);
  const explanations = [...(sheet?.derivations?.[queue.index] ?? []), ...(limits?.[queue.index] ?? [])];
  return (
    <Card id="queues" title="Guarantees" tools={<Pickers labels={labels} types={scene.types} />}>
      <Picture scene={scene} />
      {!scene.hasCluster && (
        <p class="quiet">
          Percentages are shares of the label's nodes, and ? depends on their size. Amounts are to scale only among
          themselves. For all figures on one scale, add --cluster.
        </p>
      )}
      <div class="list-and-details">
        <QueueTable scene={scene} />
        <QueueDetails queue={queue} changes={data.comparison?.changes ?? []} explanations={explanations} />
      </div>
    </Card>
  );
}

function Report({first}: {first: Unpacked}): VNode {
  const {comparison} = data;
  const address = useAddress();
  const choice = useMemo(() => within(address, labels, tree?.types), [address]);
  const [sheet, setSheet] = useState(first.sheet);
  useEffect(() => {
    let isWanted = true;
    if (choice.label !== sheet?.label) void sheetOf(choice.label).then((next) => isWanted && setSheet(next));
    return () => void (isWanted = false);
  }, [choice.label]);
  const scene = useMemo(
    () =>
      tree &&
      sheet &&
      sceneOf({
        tree,
        sheet,
        type: choice.type,
        diagnostics: data.diagnostics,
        before: before && {tree: before, rows: sheet.before ?? [], changes: comparison?.changes ?? []},
      }),
    [sheet, choice.type],
  );

  return (
    <ChoiceContext.Provider value={choice}>
      <SceneContext.Provider value={scene}>
        <main class="stack report">
          <Heading />
          {scene && <Queues scene={scene} sheet={sheet} limits={first.limits} />}
          {first.simulation && (
            <Card id="simulation" title="Simulation">
              <SimulationView simulation={first.simulation} goals={data.goals} />
            </Card>
          )}
          {comparison && comparison.steps.length > 0 && (
            <Card id="steps" title="Steps">
              <Steps steps={comparison.steps} />
            </Card>
          )}
          {comparison && scene && (
            <Card id="changes" title="Changes">
              <Changes changes={comparison.changes} />
            </Card>
          )}
          <Card id="diagnostics" title="Diagnostics">
            <Diagnostics diagnostics={data.diagnostics} />
          </Card>
        </main>
      </SceneContext.Provider>
    </ChoiceContext.Provider>
  );
}

void Promise.all([
  sheetOf(inAddress().label),
  part<Explanation[][]>(data.limits),
  part<Simulation>(data.simulation),
  part<Findings>(data.findings),
]).then(([sheet, limits, simulation, findings]) => {
  Object.assign(data, findings);
  document.title = `${data.source} - capsched report`;
  render(<Report first={{sheet, limits, simulation}} />, document.body);
});
