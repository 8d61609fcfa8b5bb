// The ways in which files arrive: a drop, a paste, a picker, or an example.
import type {ComponentChildren, VNode} from 'preact';
import {useEffect, useRef, useState} from 'preact/hooks';

import {unpack} from '../../shared/embedded';
import {PACKED} from '../packed';
import {bench} from './bench';
import type {Role} from './dropped';
import {MOST_FILES, filesInDrop, hasFolder} from './folders';
import {takeFiles} from './opening';
import type {Named} from './work';

const namedFiles = (files: FileList | null | undefined): Named[] =>
  [...(files ?? [])].map((file) => ({name: file.webkitRelativePath || file.name, data: file}));

function takeDrop(transfer: DataTransfer): Promise<void> {
  if (!hasFolder(transfer)) return takeFiles(namedFiles(transfer.files));
  const files = filesInDrop(transfer);
  return bench.attempt('The folder was not read. Drop its files, or choose it on the start page.', async () =>
    takeFiles(await files),
  );
}

export const takeText = (text: string): Promise<void> => takeFiles([{name: 'pasted.txt', data: new Blob([text])}]);

export async function takeExample(title: string): Promise<void> {
  const files = Object.entries(PACKED.examples[title] ?? {}).map(async ([name, packed]) => ({
    name,
    data: await unpack(packed, 'gzip').blob(),
  }));
  return takeFiles(await Promise.all(files), {title});
}

export const isForTyping = (target: EventTarget | null): boolean =>
  target instanceof Element && target.matches('textarea, input:not([type=range], [type=checkbox], [type=file])');

/** Takes what is dropped anywhere, or pasted outside a field. Returns whether files hover over the page. */
export function useIncoming(): boolean {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const controller = new AbortController();
    const options = {capture: true, signal: controller.signal};
    const onFiles = (name: 'dragenter' | 'dragleave' | 'dragover' | 'drop', act: (from: DataTransfer) => void): void =>
      addEventListener(
        name,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          event.stopPropagation();
          act(event.dataTransfer);
        },
        options,
      );
    onFiles('dragenter', () => setDepth((now) => now + 1));
    onFiles('dragleave', () => setDepth((now) => Math.max(now - 1, 0)));
    onFiles('dragover', () => undefined);
    onFiles('drop', (transfer) => {
      setDepth(0);
      void takeDrop(transfer);
    });
    document.addEventListener(
      'paste',
      ({target, clipboardData}) => {
        if (isForTyping(target) || (target instanceof Element && target.closest('.cm-editor, dialog'))) return;
        const [files, text] = [namedFiles(clipboardData?.files), clipboardData?.getData('text/plain')];
        if (files.length > 0) void takeFiles(files);
        else if (text?.trim()) void takeText(text);
      },
      options,
    );
    return () => controller.abort();
  }, []);
  return depth > 0;
}

export function FileButton({
  role,
  isFolder,
  isPrimary,
  children,
}: {
  role?: Role;
  isFolder?: boolean;
  isPrimary?: boolean;
  children: ComponentChildren;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  const take = ({currentTarget: picker}: {currentTarget: HTMLInputElement}): void => {
    const files = namedFiles(picker.files);
    if (files.length <= MOST_FILES) void takeFiles(files, {role});
    else bench.say({kind: 'error', title: `That is more than ${MOST_FILES} files, so none was opened.`});
    picker.value = '';
  };
  return (
    <>
      <button type="button" class={isPrimary ? 'primary' : ''} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input
        type="file"
        hidden
        ref={input}
        name={role ?? (isFolder ? 'folder' : 'files')}
        onChange={take}
        multiple={!role || role === 'workload' || role === 'original'}
        {...(isFolder && {webkitdirectory: true})}
      />
    </>
  );
}
