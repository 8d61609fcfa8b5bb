// What emscripten makes of workbench/.
declare module 'engine' {
  export interface Program {
    _run_program(): number;
    FS: {
      filesystems: {
        WORKERFS: {
          stream_ops: {
            read(
              stream: {node: {contents: Blob}},
              into: Int8Array,
              offset: number,
              length: number,
              position: number,
            ): number;
          };
        };
      };
      analyzePath(path: string): {exists: boolean};
      chdir(path: string): void;
      isDir(mode: number): boolean;
      mkdirTree(path: string): void;
      mount(kind: unknown, options: object, at: string): void;
      readFile(path: string): Uint8Array<ArrayBuffer>;
      readdir(path: string): string[];
      rmdir(path: string): void;
      stat(path: string): {mode: number};
      unlink(path: string): void;
      unmount(path: string): void;
      writeFile(path: string, bytes: Uint8Array): void;
    };
  }

  export default function start(options: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Program>;
}
