// Lists the files of dropped folders.
import type {Named} from './work';

export const MOST_FILES = 1000;

type Folder = FileSystemDirectoryHandle & {values(): AsyncIterable<Handle>};
type Handle = FileSystemFileHandle | Folder;
type Item = DataTransferItem & {getAsFileSystemHandle?: () => Promise<Handle | null>};

const isHidden = ({name}: {name: string}): boolean => name.startsWith('.');

async function* inEntry(entry: FileSystemEntry): AsyncGenerator<Named, void, void> {
  if (entry.isFile) {
    const data = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return yield {name: entry.fullPath.slice(1), data};
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const below of batch) if (!isHidden(below)) yield* inEntry(below);
  }
}

async function* inHandle(given: Handle | Promise<Handle | null>, folder = ''): AsyncGenerator<Named, void, void> {
  const handle = await given;
  if (!handle) return;
  if (handle.kind === 'file') return yield {name: folder + handle.name, data: await handle.getFile()};
  for await (const below of handle.values()) if (!isHidden(below)) yield* inHandle(below, `${folder}${handle.name}/`);
}

/** Chromium lets a page on the disk read a folder only by its handle, and other browsers have no handles. */
function inItem(item: Item): AsyncGenerator<Named, void, void> | [] {
  if (location.protocol === 'file:' && item.getAsFileSystemHandle) return inHandle(item.getAsFileSystemHandle());
  const entry = item.webkitGetAsEntry();
  return entry ? inEntry(entry) : [];
}

export const hasFolder = (transfer: DataTransfer): boolean =>
  [...transfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);

/** It must be called during the event. */
export async function filesInDrop(transfer: DataTransfer): Promise<Named[]> {
  const files: Named[] = [];
  for (const source of [...transfer.items].map(inItem)) {
    for await (const file of source) {
      if (files.push(file) > MOST_FILES) throw new Error(`It has more than ${MOST_FILES} files.`);
    }
  }
  return files;
}
