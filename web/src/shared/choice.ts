// What the reader has chosen. It lives in the address, so Reload and Back keep it.
import {createContext} from 'preact';
import {useContext, useEffect, useMemo, useState} from 'preact/hooks';

const DEFAULTS = {queue: 'root', label: '', type: 'memory-mb', zoom: 'root', tab: '', work: ''};

export type Chosen = typeof DEFAULTS;

export interface Choice extends Chosen {
  /** A choice that is `passing`, such as that of an arrow key, is no step of Back. */
  choose: (changed: Partial<Chosen>, passing?: boolean) => void;
}

export function inAddress(): Chosen {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(
    Object.entries(DEFAULTS).map(([name, usual]) => [name, given.get(name) ?? usual]),
  ) as Chosen;
}

function addressOf(chosen: Chosen): string {
  const unusual = Object.entries(chosen).filter(([name, value]) => value !== DEFAULTS[name as keyof Chosen]);
  return `#${new URLSearchParams(unusual).toString()}`;
}

export const FRESH_CHOICE: Readonly<Chosen> = DEFAULTS;

export function useAddress(): Choice {
  const [chosen, setChosen] = useState(inAddress);
  useEffect(() => {
    const follow = (): void => setChosen(inAddress());
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);
  return useMemo(() => ({...chosen, choose}), [chosen]);

  function choose(changed: Partial<Chosen>, passing = false): void {
    setChosen((now) => {
      const next = {...now, ...changed};
      if (addressOf(next) === addressOf(now)) return now;
      history[passing ? 'replaceState' : 'pushState'](null, '', addressOf(next));
      return next;
    });
  }
}

/** The usual label and resource stand in for those that the configuration lacks. */
export function within(choice: Choice, labels: string[] = [], types: string[] = []): Choice {
  return {
    ...choice,
    label: labels.includes(choice.label) ? choice.label : DEFAULTS.label,
    type: types.includes(choice.type) ? choice.type : DEFAULTS.type,
  };
}

export const ChoiceContext = createContext<Choice>({...DEFAULTS, choose: () => undefined});

export const useChoice = (): Choice => useContext(ChoiceContext);
