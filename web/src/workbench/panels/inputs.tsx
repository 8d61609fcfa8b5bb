// The program's other inputs and options.
import type {VNode} from 'preact';

import {IconButton} from '../../shared/parts';
import {Field} from '../field';
import {bench} from '../work/bench';
import {FileButton} from '../work/incoming';
import {type Work, withGiven} from '../work/work';

const FILES = [
  ['cluster', 'Nodes', 'A cluster file, or a saved /ws/v1/cluster/nodes'],
  ['labels', 'Labels', 'A saved /ws/v1/cluster/get-node-labels, for which labels are exclusive'],
  ['base', 'Base', "What partial settings, such as EMR's or pasted properties, are laid over"],
] as const;

const WORDS = [
  ['without', 'Without', 'Nodes to take away, or domains such as /spine1/rack3'],
  ['env', 'Environment', "NAME=VALUE of the ResourceManager's, for ${env.NAME}"],
] as const;

export function InputsPanel({work}: {work: Work}): VNode {
  return (
    <div class="inputs">
      {FILES.map(([role, title, hint]) => (
        <>
          <b>{title}</b>
          <div class="line">
            <FileButton role={role}>{work.given[role] ?? 'Choose…'}</FileButton>
            {work.given[role] && (
              <IconButton
                name="close"
                label={`Remove ${work.given[role]}`}
                onClick={() => bench.change(withGiven(work, role))}
              />
            )}
            <span class="quiet">{hint}</span>
          </div>
        </>
      ))}
      {WORDS.map(([name, title, hint]) => (
        <>
          <b>{title}</b>
          <label class="line">
            <Field
              name={name}
              size={32}
              value={work[name]}
              onCommit={(typed) => bench.change({...work, [name]: typed})}
            />
            {hint}
          </label>
        </>
      ))}
      <b>Class path</b>
      <label>
        <input
          type="checkbox"
          checked={work.classPath}
          onChange={() => bench.change({...work, classPath: !work.classPath})}
        />
        The file is on the ResourceManager's class path, despite a mutable store or another provider
      </label>
    </div>
  );
}
