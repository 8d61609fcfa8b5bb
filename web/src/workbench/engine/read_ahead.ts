// Each read of a browser's file costs a millisecond or more, so the program's small ones are served from large ones.
import type {Program} from 'engine';

const BLOCK_BYTES = 4 * 2 ** 20;

declare const FileReaderSync: new () => {readAsArrayBuffer(blob: Blob): ArrayBuffer};

export function readAhead({
  FS: {
    filesystems: {WORKERFS},
  },
}: Program): void {
  const reader = new FileReaderSync();
  let block: {of?: Blob; start: number; bytes: Int8Array} = {start: 0, bytes: new Int8Array()};
  WORKERFS.stream_ops.read = ({node: {contents}}, into, offset, length, position) => {
    if (block.of !== contents || position < block.start || position >= block.start + block.bytes.length) {
      const bytes = new Int8Array(reader.readAsArrayBuffer(contents.slice(position, position + BLOCK_BYTES)));
      block = {of: contents, start: position, bytes};
    }
    const part = block.bytes.subarray(position - block.start, position - block.start + length);
    into.set(part, offset);
    return part.length;
  };
}
