// Each read of a browser's file costs a millisecond or more, so the program's small ones are served from large ones.
import type {Program} from 'engine';

const BLOCK_BYTES = 4 * 2 ** 20;

declare const FileReaderSync: new () => {readAsArrayBuffer(blob: Blob): ArrayBuffer};

function bytesOf(blob: Blob): Int8Array {
  try {
    return new Int8Array(new FileReaderSync().readAsArrayBuffer(blob));
  } catch (cause) {
    throw new Error('a file has changed or moved since it was chosen. Of a log that still grows, drop a copy.', {
      cause,
    });
  }
}

export function readAhead(
  {
    FS: {
      filesystems: {WORKERFS},
    },
  }: Program,
  onProgress: (text: string) => void,
): void {
  let block: {of?: Blob; start: number; bytes: Int8Array} = {start: 0, bytes: new Int8Array()};
  WORKERFS.stream_ops.read = ({node: {contents}}, into, offset, length, position) => {
    if (block.of !== contents || position < block.start || position >= block.start + block.bytes.length) {
      if (position > 0) onProgress(`reading a file: ${Math.floor((100 * position) / contents.size)}%`);
      block = {of: contents, start: position, bytes: bytesOf(contents.slice(position, position + BLOCK_BYTES))};
    }
    const part = block.bytes.subarray(position - block.start, position - block.start + length);
    into.set(part, offset);
    return part.length;
  };
}
