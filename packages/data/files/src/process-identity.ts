import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { hashHex } from "@crosstrain/core";

const HAS_PROC = existsSync("/proc/self/stat");

/** Containers may share a host's name, and each number its processes anew. */
const machine = (): string => hashHex(`${hostname()} ${HAS_PROC ? readlinkSync("/proc/self/ns/pid") : ""}`);

/** When a process started, which tells it from a later one of the same number. Undefined if it has ended. */
function startOf(pid: number): string | undefined {
  try {
    if (!HAS_PROC) return process.kill(pid, 0) && "0";
    const status = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM" ? "0" : undefined;
  }
}

/** A name for this process that no other has, on any machine, and that can begin a file's name. */
export function thisProcess(): string {
  return `${machine()}_${process.pid}_${startOf(process.pid)}`;
}

/** Undefined where the process is another machine's. */
export function isRunning(name: string): boolean | undefined {
  const [where, pid, start] = name.split("_");
  return where === machine() ? startOf(Number(pid)) === start : undefined;
}
