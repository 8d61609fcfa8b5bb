// What the page and a worker say to each other.

/** A file as the editor holds it. */
export interface TextFile {
  /** With its own line ends, and its byte-order mark. */
  text: string;
  /** In this encoding the text is the file's bytes. */
  charset: string;
  /** The stretches of `forEditor(text)` that may hold a secret. */
  hidden: [from: number, to: number][];
}

export type Files = ReadonlyMap<string, TextFile>;

/** One run of the program, on a file system that holds nothing else. */
export interface Request {
  words: string[];
  files?: Files;
  /** Files that are read as the program goes, such as logs. They are put in the folder `at`. */
  blobs?: {at: string; list: {name: string; data: Blob}[]};
  /** Files and folders to give back as text afterwards. */
  collect?: string[];
  /** A file whose bytes are to be the output. */
  output?: string;
}

export interface Reply {
  /** The exit status. With 2, `err` has the program's message. */
  status: number;
  out: Uint8Array<ArrayBuffer>;
  err: string;
  /** The paths of the files that the program read. */
  read: string[];
  collected: Map<string, TextFile>;
}

export type ToWorker = {module: WebAssembly.Module} | {request: Request};
export type FromWorker = {progress: string} | {reply: Reply} | {crash: string};

export const BYTE_ORDER_MARK = /^\uFEFF/;
export const LINE_END = /\r\n?|\n/g;

export const forEditor = (text: string): string => text.replace(BYTE_ORDER_MARK, '').replace(LINE_END, '\n');
