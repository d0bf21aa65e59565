import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const KEPT_CHARACTERS = 4000;

export interface Outcome {
  /** False also when the program could not be started. */
  ok: boolean;
  stdout: string;
  /** The end of what it wrote to standard error, or why it did not start. */
  complaint: string;
}

export interface RunOptions {
  env: NodeJS.ProcessEnv;
  /** Hears each line of standard error as it comes. */
  onLine?: (line: string) => void;
}

/** Never blocks the event loop, which must stay free to renew the folder lock during a long install. */
export function run(program: string, args: string[], { env, onLine }: RunOptions): Promise<Outcome> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"] });
    let stdout = "";
    let stderr = "";
    const keepEnd = (text: string): string => text.slice(-KEPT_CHARACTERS);
    child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout = keepEnd(stdout + text)));
    createInterface(child.stderr).on("line", (line) => {
      stderr = keepEnd(`${stderr}${line}\n`);
      onLine?.(line);
    });
    child.on("error", (error) => resolve({ ok: false, stdout, complaint: error.message }));
    child.on("close", (status) => resolve({ ok: status === 0, stdout, complaint: stderr.trim() }));
  });
}
