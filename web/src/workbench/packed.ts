// What build.mjs puts in the page. Each string is gzipped.
import {embedded} from '../shared/embedded';

export const PACKED = embedded<{wasm: string; worker: string; examples: Record<string, Record<string, string>>}>();
