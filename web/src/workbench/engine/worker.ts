// Runs the program off the page's thread. workbench/run.cpp is the other side.
import start, {type Program} from 'engine';

import {type FromWorker, type Reply, type Request, type TextFile, type ToWorker, forEditor} from './protocol';
import {readAhead} from './read_ahead';

const HOME = '/home';
const SCRATCH = '/run/text';
const encoder = new TextEncoder();
const decoder = new TextDecoder();

class Refused extends Error {}

class Machine {
  private readonly fs: Program['FS'];

  constructor(private readonly program: Program) {
    this.fs = program.FS;
    readAhead(program, (progress) => post({progress}));
    for (const folder of ['/run', HOME]) this.fs.mkdirTree(folder);
    this.fs.chdir(HOME);
  }

  answer({words, files, blobs, collect = [], output}: Request): Reply {
    for (const path of this.entriesOf('.')) this.remove(path);
    if (blobs) {
      this.fs.mkdirTree(`${HOME}/${blobs.at}`);
      this.fs.mount(this.fs.filesystems.WORKERFS, {blobs: blobs.list}, blobs.at);
    }
    try {
      for (const [path, file] of files ?? []) this.write(path, file);
      const reply = words.length > 0 ? this.run(words) : {status: 0, out: new Uint8Array(), err: '', read: []};
      const paths = reply.status === 2 ? [] : collect.flatMap((path) => this.filesAt(path));
      return {
        ...reply,
        ...(output && {out: this.fs.readFile(output)}),
        collected: new Map(paths.map((path) => [path, this.read(path)])),
      };
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      return {status: 2, out: new Uint8Array(), err: error.message, read: [], collected: new Map()};
    } finally {
      if (blobs) this.fs.unmount(blobs.at);
    }
  }

  private run(words: string[]): Omit<Reply, 'collected'> {
    if (words.some((word) => word.includes('\0'))) throw new Refused('A name or a value holds a zero character.');
    this.fs.writeFile('/run/words', encoder.encode(`${['capsched', ...words].join('\0')}\0`));
    const status = this.program._run_program();
    const text = (path: string): string => decoder.decode(this.fs.readFile(path));
    return {status, out: this.fs.readFile('/run/out'), err: text('/run/err'), read: text('/run/read').split('\0')};
  }

  private outputOf(...words: string[]): Uint8Array<ArrayBuffer> {
    const {status, out, err} = this.run(words);
    if (status !== 0) throw new Refused(err);
    return out;
  }

  private write(path: string, {text, charset}: TextFile): void {
    this.fs.mkdirTree(`${HOME}/${path.slice(0, path.lastIndexOf('/') + 1)}`);
    this.fs.writeFile(path, encoder.encode(text));
    if (charset !== 'UTF-8') this.fs.writeFile(path, this.outputOf('encode', path, charset));
  }

  private read(path: string): TextFile {
    const json = <Value>(...words: string[]): Value => JSON.parse(decoder.decode(this.outputOf(...words))) as Value;
    const file = json<Omit<TextFile, 'hidden'>>('decode', path);
    this.fs.writeFile(SCRATCH, encoder.encode(forEditor(file.text)));
    return {...file, hidden: json('mask', SCRATCH)};
  }

  private isFolder(path: string): boolean {
    return this.fs.isDir(this.fs.stat(path).mode);
  }

  private entriesOf(folder: string): string[] {
    return this.fs
      .readdir(folder)
      .filter((name) => name !== '.' && name !== '..')
      .map((name) => `${folder}/${name}`);
  }

  private filesAt(path: string): string[] {
    if (!this.fs.analyzePath(path).exists) return [];
    return this.isFolder(path) ? this.entriesOf(path).flatMap((entry) => this.filesAt(entry)) : [path];
  }

  private remove(path: string): void {
    if (!this.isFolder(path)) return this.fs.unlink(path);
    for (const entry of this.entriesOf(path)) this.remove(entry);
    this.fs.rmdir(path);
  }
}

function boot(module: WebAssembly.Module): Promise<Machine> {
  return new Promise((resolve, reject) => {
    start({instantiateWasm: (imports, done) => void WebAssembly.instantiate(module, imports).then(done, reject)}).then(
      (program) => resolve(new Machine(program)),
      reject,
    );
  });
}

const post = (message: FromWorker): void => postMessage(message);
let machine: Promise<Machine> | undefined;

onmessage = ({data}: MessageEvent<ToWorker>) => {
  if ('module' in data) return void (machine = boot(data.module));
  machine
    ?.then((ready) => post({reply: ready.answer(data.request)}))
    .catch((error: Error) => post({crash: error.message || error.name}));
};
