// The selected queue's own settings, beside how its figures come about.
import type {VNode} from 'preact';

import type {Change} from '../../data';
import {QueueDetails} from '../../queues/details';
import {type Scene, nearest} from '../../queues/scene';
import {useChoice} from '../../shared/choice';
import type {Setting, View} from '../engine/replies';
import {Field} from '../field';
import {editOrTell} from '../work/edits';

/** A value of one space is an ACL of nobody, so none is trimmed. */
const setKey = ({key}: Setting, value: string): Promise<void> =>
  editOrTell({command: ['set'], words: [value ? `${key}=${value}` : `--unset=${key}`]});

export function QueuePanel({scene, view, changes}: {scene: Scene; view: View; changes: Change[]}): VNode {
  const queue = nearest(scene, useChoice().queue);
  const {settings = [], explanations = []} = (queue.after && view.selected) || {};
  return (
    <div class={`halves ${queue.after && view.selected?.path !== queue.path ? 'stale' : ''}`}>
      <div class="settings">
        {settings.map((setting) => (
          <label key={setting.key} title={setting.summary}>
            <span class="cut">{setting.name}</span>
            <Field
              name={setting.name}
              value={setting.value}
              placeholder="unset"
              onCommit={(value) => setKey(setting, value)}
            />
          </label>
        ))}
      </div>
      <QueueDetails queue={queue} changes={changes} explanations={explanations} />
    </div>
  );
}
