import { Worker } from "node:worker_threads";

const BEAT_MS = 2000;

/** Small enough for a process whose virtual memory is capped. */
export const SMALL_THREAD = { codeRangeSizeMb: 16, maxOldGenerationSizeMb: 16, maxYoungGenerationSizeMb: 2 };

const THREAD = `
const { utimes } = require("node:fs");
let paths = [];
require("node:worker_threads").parentPort.on("message", (held) => (paths = held));
setInterval(() => paths.forEach((path) => utimes(path, new Date(), new Date(), () => {})), ${BEAT_MS});
`;

const held = new Set<string>();
let thread: Worker | undefined;

/** Renews a path's time of change until the returned function is called. A thread does it, since ours may be busy. */
export function keepFresh(path: string): () => void {
  thread ??= new Worker(THREAD, { eval: true, execArgv: [], resourceLimits: SMALL_THREAD });
  thread.unref();
  thread.postMessage([...held.add(path)]);
  return () => {
    held.delete(path);
    thread!.postMessage([...held]);
  };
}
