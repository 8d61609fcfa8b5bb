// The page before anything is open.
import type {VNode} from 'preact';
import {useEffect, useState} from 'preact/hooks';

import {Icon, IconButton, Logo} from '../shared/parts';
import {Notices} from './notices';
import {PACKED} from './packed';
import {bench} from './work/bench';
import {FileButton, takeExample, takeText} from './work/incoming';
import {type Saved, forget, listSaved} from './work/saved';

/** By their folders in conf-examples/. */
const ABOUT = new Map([
  ['percentages', 'A small tree, to start with'],
  ['nightly', 'Jobs that miss a deadline, with their log and a policy'],
  ['warnings', 'A file that Hadoop takes, with six faults'],
  ['placement', 'Mapping rules, ACLs and auto-created queues'],
  ['weights', 'Shares with no total to keep'],
  ['absolute-gpus', 'Amounts of memory, vcores and GPUs'],
  ['mixed-labels', 'Mixed capacities on a node label'],
  ['topology', 'Racks, spines, and a workload with gangs'],
]);

function SavedWorks(): VNode | null {
  const [saved, setSaved] = useState<[string, Saved][]>([]);
  const list = (): Promise<void> =>
    bench
      .settled()
      .then(listSaved)
      .then(setSaved, () => undefined);
  useEffect(() => void list(), []);
  const drop = (id: string, {isEdited, work}: Saved): void => {
    if (!isEdited || confirm(`Delete your edits of ${work.title}?`)) void forget(id).then(list);
  };
  if (saved.length === 0) return null;
  return (
    <section class="stack" id="saved">
      <h2>Go on where you left off</h2>
      <ul class="tiles">
        {saved.map(([id, one]) => (
          <li key={id}>
            <button type="button" class="tile" onClick={() => void bench.resume(id)}>
              <b>{one.work.title}</b>
              <span class="quiet">
                {one.isEdited ? 'Edited' : 'Opened'} {new Date(one.savedAt).toLocaleString()}
              </span>
            </button>
            <IconButton name="close" label={`Forget ${one.work.title}`} onClick={() => drop(id, one)} />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Start(): VNode {
  const [pasted, setPasted] = useState('');
  return (
    <main class="start">
      <header>
        <Logo />
        <h1>capsched workbench</h1>
        <p class="quiet">
          Change your Capacity Scheduler queues, and see at once whether Hadoop takes it, who gains and who loses. It
          all runs in this page: nothing leaves your browser.
        </p>
      </header>
      <section class="drop">
        <h2>Drop capacity-scheduler.xml, or its folder</h2>
        <p class="quiet">
          Or the settings of Ambari, EMR, Cloudera, Dataproc or Kubernetes. A cluster file, a policy and a
          ResourceManager's log can come with them, or later.
        </p>
        <div class="line">
          <FileButton isPrimary>
            <Icon name="upload" />
            Choose files
          </FileButton>
          <FileButton isFolder>Choose a folder</FileButton>
        </div>
        <textarea
          aria-label="Paste a configuration"
          placeholder="Or paste it here"
          rows={1}
          value={pasted}
          spellcheck={false}
          onInput={(event) => setPasted(event.currentTarget.value)}
          onPaste={(event) => {
            event.preventDefault();
            void takeText(event.clipboardData?.getData('text/plain') ?? '');
          }}
        />
        {pasted.trim() && (
          <button type="button" onClick={() => void takeText(pasted)}>
            Open this text
          </button>
        )}
      </section>
      <SavedWorks />
      <section class="stack">
        <h2>Or open an example</h2>
        <ul class="tiles">
          {[...new Set([...ABOUT.keys(), ...Object.keys(PACKED.examples)])].map((name) => (
            <li key={name}>
              <button type="button" class="tile" name={name} onClick={() => void takeExample(name)}>
                <b>{name}</b>
                <span class="quiet">{ABOUT.get(name)}</span>
              </button>
            </li>
          ))}
        </ul>
      </section>
      <Notices />
    </main>
  );
}
