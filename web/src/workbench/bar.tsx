// The top of the page: the files, the release and the nodes, and undo.
import type {VNode} from 'preact';
import {useRef} from 'preact/hooks';

import {Icon, IconButton, Logo} from '../shared/parts';
import type {View} from './engine/replies';
import {Field} from './field';
import {bench} from './work/bench';
import {downloadXml} from './work/edits';
import {FileButton} from './work/incoming';
import {type Work, withGiven} from './work/work';

const SAVING = {saved: 'Saved', saving: 'Saving', failed: 'Not saved: download your edits'};

export function Bar({work, view, onReport}: {work: Work; view: View | undefined; onReport: () => void}): VNode {
  const releases = useRef<string[]>([]);
  releases.current = view?.releases ?? releases.current;
  const setNodes = (nodes: string): void =>
    bench.change({...(nodes.trim() ? withGiven(work, 'cluster') : work), nodes: nodes.trim()});
  return (
    <header class="bar-top">
      <button type="button" class="plain home" title="Open other files" onClick={() => bench.open(undefined)}>
        <Logo />
        <b>capsched</b>
      </button>
      <div class="work-name">
        <h1 class="cut">{work.title}</h1>
        <span id="saving" class={bench.saving === 'failed' ? 'loss' : 'quiet'} title="In this browser alone">
          {SAVING[bench.saving]}
        </span>
      </div>
      <label>
        Hadoop
        <select
          name="hadoop"
          value={work.hadoop}
          onChange={(event) => bench.change({...work, hadoop: event.currentTarget.value})}
        >
          <option value="">{work.hadoop || !view ? 'not named' : `${view.hadoop} (assumed)`}</option>
          {releases.current.map((release) => (
            <option key={release}>{release}</option>
          ))}
        </select>
      </label>
      <label title="Count, memory and vcores, such as 40x256Gi/64. For a label, add a word such as gpu=8x512Gi/96.">
        Nodes
        <Field
          name="nodes"
          size={26}
          value={work.nodes}
          onCommit={setNodes}
          placeholder={work.given.cluster ? view?.cluster : 'such as 40x256Gi/64'}
        />
      </label>
      <div class="line actions">
        <IconButton name="undo" label="Undo" disabled={!bench.history?.canUndo} onClick={() => bench.step('undo')} />
        <IconButton name="redo" label="Redo" disabled={!bench.history?.canRedo} onClick={() => bench.step('redo')} />
        <FileButton>
          <Icon name="upload" />
          Open
        </FileButton>
        <button type="button" title="Download a page of this, to send to others" onClick={onReport}>
          Report
        </button>
        <button type="button" class="primary" onClick={() => void downloadXml()}>
          <Icon name="download" />
          Download XML
        </button>
      </div>
    </header>
  );
}
