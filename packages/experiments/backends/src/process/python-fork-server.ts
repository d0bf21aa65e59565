/** Runs stages as forks of a Python that has its libraries loaded (`crosstrain_trainer.protocol.fork_server`). */
import type { ChildProcess } from "node:child_process";
import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";
import { type Ending, runSupervised } from "./supervised-process.ts";

/** An idle server keeps no program from ending, but it holds memory in one that goes on. */
const IDLE_MS = 60_000;
const KEPT_CHARACTERS = 2000;
const EXIT_EVENT = /"event": ?"exit"/;

export interface ForkedStage {
  /** The interpreter, the module and the libraries to load. */
  command: [executable: string, module: string, ...libraries: string[]];
  env: NodeJS.ProcessEnv;
  specFile: string;
  logFile: string;
  signal: AbortSignal;
  onLine(line: string): void;
}

/** By their command and variables. */
const idleServers = new Map<ForkServer, string>();

class ForkServer {
  private child!: ChildProcess;
  private onLine = (_line: string): void => {};
  private idleTimer?: NodeJS.Timeout;
  private readonly stopper = new AbortController();
  private readonly ended: Promise<Ending>;

  constructor({ command: [executable, ...modules], env }: ForkedStage) {
    this.ended = runSupervised([executable, "-m", "crosstrain_trainer.protocol.fork_server", ...modules], {
      env,
      signal: this.stopper.signal,
      onLine: (line) => this.onLine(line),
      onSpawn: (child) => (this.child = child),
    }).finally(() => idleServers.delete(this));
    // A server that has died shows in `ended`.
    this.requests.on("error", () => {});
  }

  private get requests(): Socket {
    return this.child.stdio[4] as Socket;
  }

  private get handles(): (ChildProcess | Socket)[] {
    return [this.child, ...(this.child.stdio.filter(Boolean) as Socket[])];
  }

  private stop = (): void => {
    idleServers.delete(this);
    this.requests.end();
    this.stopper.abort();
  };

  async run({ specFile, logFile, signal, onLine }: ForkedStage, key: string): Promise<Ending> {
    idleServers.delete(this);
    clearTimeout(this.idleTimer);
    for (const handle of this.handles) handle.ref();
    const exited = new Promise<Ending>((resolve) => {
      this.onLine = (line) => (EXIT_EVENT.test(line) ? resolve(JSON.parse(line) as Ending) : onLine(line));
    });
    signal.addEventListener("abort", this.stop);
    this.requests.write(`${JSON.stringify({ spec: specFile, log: logFile })}\n`);
    const ending = await Promise.race([exited, this.ended]).finally(() =>
      signal.removeEventListener("abort", this.stop),
    );
    if (ending.status === 0 && !signal.aborted) {
      for (const handle of this.handles) handle.unref();
      this.idleTimer = setTimeout(this.stop, IDLE_MS).unref();
      idleServers.set(this, key);
      return { ...ending, complaint: "" };
    }
    // Stopping the group also ends whatever a failed stage had started.
    this.stop();
    const { complaint } = await this.ended;
    const log = await readFile(logFile, "utf8").catch(() => complaint);
    return { ...ending, complaint: log.slice(-KEPT_CHARACTERS).trim() };
  }
}

export function runForked(stage: ForkedStage): Promise<Ending> {
  stage.signal.throwIfAborted();
  const key = JSON.stringify([stage.command, stage.env, process.cwd()]);
  const [server = new ForkServer(stage)] = [...idleServers].find(([, its]) => its === key) ?? [];
  return server.run(stage, key);
}
