// The work's files, one at a time.
import type {VNode} from 'preact';
import {useLayoutEffect, useState} from 'preact/hooks';

import type {Diagnostic} from '../../data';
import {IconButton} from '../../shared/parts';
import {Tabs} from '../tabs';
import {bench} from '../work/bench';
import {download} from '../work/edits';
import {type Work, editedFiles, pathOf, withFiles} from '../work/work';
import {Editor, type Reveal} from './editor';

export function Source({
  work,
  diagnostics,
  reveal,
  onMend,
}: {
  work: Work;
  diagnostics: Diagnostic[] | undefined;
  reveal: Reveal | undefined;
  onMend: () => void;
}): VNode {
  const [wanted, setWanted] = useState('');
  const [showsHidden, setShowsHidden] = useState(false);
  const main = pathOf(work);
  const paths = [main, ...[...work.files.keys()].filter((one) => one !== main && !one.startsWith('original/')).sort()];
  const path = paths.includes(wanted) ? wanted : main;
  const file = work.files.get(path);
  const edited = editedFiles(work).map((name) => `conf/${name}`);
  useLayoutEffect(() => void (reveal && paths.includes(reveal.file) && setWanted(reveal.file)), [reveal]);

  return (
    <section class="card" id="source" aria-label="Source">
      <header>
        <Tabs
          name="Files"
          chosen={path}
          onChoose={setWanted}
          tabs={paths.map((id) => ({id, title: id.slice(id.indexOf('/') + 1), isMarked: edited.includes(id)}))}
        />
        {(showsHidden || file?.hidden[0]) && (
          <label title="Comments, descriptions and other programs' values are masked, as they may hold secrets">
            <input type="checkbox" name="unmask" checked={showsHidden} onChange={() => setShowsHidden(!showsHidden)} />
            Unmask
          </label>
        )}
        <IconButton
          name="download"
          label={`Download ${path.slice(path.indexOf('/') + 1)}`}
          onClick={() => void download(path)}
        />
      </header>
      {file && (
        <Editor
          key={path}
          path={path}
          file={file}
          diagnostics={diagnostics}
          reveal={reveal}
          onMend={onMend}
          original={path.startsWith('conf/') ? work.files.get(path.replace('conf/', 'original/')) : undefined}
          showsHidden={showsHidden}
          onChange={(typed, gesture) => bench.work && bench.change(withFiles(bench.work, [[path, typed]]), gesture)}
        />
      )}
    </section>
  );
}
