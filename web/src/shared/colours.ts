// A name keeps its colour in every part of the page, and through every edit.

const queues = new Map<string, string>();

function palette(given: Map<string, string>, colours: string[]): (name: string) => string {
  return (name) => {
    if (!given.has(name)) given.set(name, colours[given.size % colours.length] ?? '');
    return given.get(name) ?? '';
  };
}

/** Those that are asked for one after another, as siblings are, differ. Red and green are for losses and gains. */
export const queueColour = palette(queues, [
  '#7f8ea6',
  '#3b82e0',
  '#e8963a',
  '#1fa9a0',
  '#9a6be0',
  '#d8b021',
  '#e070b0',
  '#39b3dd',
  '#a9794f',
  '#6470e6',
  '#8fa83a',
]);

export const causeColour = palette(new Map(), [
  '#f0a22e',
  '#e5584f',
  '#2f9fd8',
  '#d9579f',
  '#a567e0',
  '#b5883c',
  '#26a996',
  '#7c83f0',
]);

/** For another configuration. */
export const forgetQueueColours = (): void => queues.clear();
