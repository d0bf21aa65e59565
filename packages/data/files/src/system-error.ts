import { FailureError, InputError } from "@crosstrain/core";

const BAD_PATHS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EISDIR: "this is a folder, and a file is needed",
  ENOTDIR: "a part of this path is a file, and a folder is needed",
  EEXIST: "a file stands where a folder is needed",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENAMETOOLONG: "the name is too long",
};

const NO_ROOM = new Set(["ENOSPC", "EDQUOT", "EFBIG"]);

const NO_MEMORY = new Set([
  "ENOMEM",
  "ERR_WORKER_OUT_OF_MEMORY",
  "ERR_WORKER_INIT_FAILED",
  "ERR_MEMORY_ALLOCATION_FAILED",
]);
/** V8's own errors have no code. */
const FAILED_ALLOCATION = /^WebAssembly\..*(?:out of memory|allocate)|^Array buffer allocation failed/i;

/** Turns a system error that the user can mend into a plain message. Other errors pass unchanged. */
export function explainSystemError(error: unknown, file?: string): unknown {
  if (!(error instanceof Error)) return error;
  const { code = "", path = file } = error as NodeJS.ErrnoException;
  if (NO_ROOM.has(code)) {
    return new FailureError(
      `No room left to write ${path ?? "the output"}. Free some disk space and run again.`,
    );
  }
  if (NO_MEMORY.has(code) || FAILED_ALLOCATION.test(error.message)) {
    return new FailureError(
      "Memory ran out. Use fewer workers, or raise the limit. Under a cap on virtual memory (ulimit -v), " +
        "a program of your own needs Node's flag --disable-wasm-trap-handler.",
    );
  }
  const cause = BAD_PATHS[code];
  return cause === undefined ? error : new InputError(path ? `${path}: ${cause}.` : `${error.message}.`);
}
