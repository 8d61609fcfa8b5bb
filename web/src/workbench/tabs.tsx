// A row of tabs, which the arrow keys move along.
import type {VNode} from 'preact';

export interface Tab {
  id: string;
  title: string;
  count?: number;
  /** Colours the count. */
  tone?: 'error' | 'warning';
  isMarked?: boolean;
}

export function Tabs({
  name,
  tabs,
  chosen,
  onChoose,
}: {
  name: string;
  tabs: Tab[];
  chosen: string;
  onChoose: (id: string) => void;
}): VNode {
  function onKey(event: KeyboardEvent & {currentTarget: HTMLElement}): void {
    const step = {ArrowRight: 1, ArrowLeft: tabs.length - 1}[event.key];
    if (!step) return;
    const at = (tabs.findIndex(({id}) => id === chosen) + step) % tabs.length;
    onChoose(tabs[at]?.id ?? chosen);
    (event.currentTarget.children[at] as HTMLElement).focus();
  }

  return (
    <div class="tabs" role="tablist" aria-label={name} onKeyDown={onKey}>
      {tabs.map(({id, title, count = 0, tone = '', isMarked}) => (
        <button
          key={id}
          type="button"
          role="tab"
          name={id}
          aria-selected={id === chosen}
          tabIndex={id === chosen ? 0 : -1}
          onClick={() => onChoose(id)}
        >
          {title}
          {count > 0 && <span class={`count ${tone}`}>{count.toLocaleString('en')}</span>}
          {isMarked && <span class="dot" role="img" aria-label="edited" />}
        </button>
      ))}
    </div>
  );
}
