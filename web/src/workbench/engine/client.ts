// The page's handle on a worker that runs the program.
import {unpack} from '../../shared/embedded';
import {PACKED} from '../packed';
import type {FromWorker, Reply, Request, ToWorker} from './protocol';

/** The program's own message, or the page's. */
export class Refusal extends Error {}
export class Cancelled extends Error {}

const parts = Promise.all([
  unpack(PACKED.wasm, 'gzip')
    .arrayBuffer()
    .then((bytes) => WebAssembly.compile(bytes)),
  unpack(PACKED.worker, 'gzip')
    .text()
    .then((text) => URL.createObjectURL(new Blob([text], {type: 'text/javascript'}))),
]);

/** It runs one request at a time, in order. */
export class Engine {
  private worker: Worker | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private abort: ((error: Error) => void) | undefined;

  /** Gives any exit status. */
  run(request: Request, onProgress?: (text: string) => void): Promise<Reply> {
    const reply = this.last.then(
      () =>
        new Promise<Reply>((resolve, reject) => {
          const abort = (this.abort = (error: Error): void => {
            this.worker?.terminate();
            this.worker = this.abort = undefined;
            reject(error);
          });
          const crash = (cause: string): void => abort(new Refusal(`The engine stopped: ${cause}`));
          parts
            .then(([module, address]) => {
              if (this.abort !== abort) return;
              if (!this.worker) (this.worker = new Worker(address)).postMessage({module} satisfies ToWorker);
              this.worker.onerror = (event) => crash(event.message);
              this.worker.onmessage = ({data}: MessageEvent<FromWorker>) => {
                if ('progress' in data) return onProgress?.(data.progress);
                if ('crash' in data) return crash(data.crash);
                this.abort = undefined;
                resolve(data.reply);
              };
              this.worker.postMessage({request} satisfies ToWorker);
            })
            .catch((error: Error) => crash(error.message));
        }),
    );
    this.last = reply.catch(() => undefined);
    return reply;
  }

  /** Throws a Refusal where the program has no answer. */
  async ask(request: Request, onProgress?: (text: string) => void): Promise<Reply> {
    const reply = await this.run(request, onProgress);
    if (reply.status === 2) throw new Refusal(reply.err.trim());
    return reply;
  }

  /** Ends the request that is running. */
  cancel(): void {
    this.abort?.(new Cancelled());
  }
}

export const textOf = (reply: Reply): string => new TextDecoder().decode(reply.out);
export const jsonOf = <Value>(reply: Reply): Value => JSON.parse(textOf(reply)) as Value;

/** Each has a worker of its own, so that a verdict never waits for a comparison or a simulation. */
export const engines = {quick: new Engine(), comparing: new Engine(), long: new Engine()};
