/** A plug-in shares our process, but our output and our exit status are not its to use. */
let depth = 0;
let saved: [typeof process.stdout.write, typeof process.exit];

const REFUSAL = "called process.exit, which would end the command with its work undone.";

/** For an `exit` that was imported by name, which no swap reaches. */
function onExit(): void {
  if (depth === 0) return;
  process.stderr.write(`crosstrain: A plug-in ${REFUSAL}\n`);
  process.exitCode = 1;
}

const toStandardError = ((...given: [string]) =>
  process.stderr.write(...given)) as typeof process.stdout.write;

function refuseExit(status?: number | string | null): never {
  // Node fixes what `import { exit }` gives at the first such import, which may be a plug-in's.
  if (depth === 0) return saved[1](status);
  throw new Error(`It ${REFUSAL}`);
}

export function enterPlugin(): void {
  if (depth++ > 0) return;
  if (!saved) process.on("exit", onExit);
  saved = [process.stdout.write, process.exit];
  process.stdout.write = toStandardError;
  process.exit = refuseExit;
}

export function leavePlugin(): void {
  if (--depth === 0) [process.stdout.write, process.exit] = saved;
}

/** What the work prints goes to standard error, and `process.exit` throws. */
export function quietly<T>(work: () => T): T {
  enterPlugin();
  try {
    return work();
  } finally {
    leavePlugin();
  }
}
