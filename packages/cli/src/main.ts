#!/usr/bin/env node
import { FailureError, InputError } from "@crosstrain/core";
import { explainSystemError } from "@crosstrain/files";
import { CommanderError } from "commander";
import { runCommand } from "./stop-supervisor.ts";
import { note } from "./terminal.ts";

/** Gives an error that the user can mend its message and exit status. Any other is our own fault, and keeps its stack. */
function report(thrown: unknown): void {
  const error = explainSystemError(thrown);
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof InputError || error instanceof FailureError) {
    note(`crosstrain: ${error.message}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  } else {
    console.error(error);
    process.exitCode = 1;
  }
}

// Streams and threads fail outside any command's own promise.
process.on("uncaughtException", (error) => {
  report(error);
  process.exit();
});

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has all it wants.
  if (error.code !== "EPIPE") report(explainSystemError(error, "standard output"));
  process.exit();
});

// A log that cannot be written is no reason to lose the work.
process.stderr.on("error", () => undefined);

// Unhandled, a limit on file size kills the process. Handled, it is an error that we can explain.
process.on("SIGXFSZ", () => undefined);

// A supervisor has no use for the commands' code.
await runCommand(async () => (await import("./program.ts")).createProgram().parseAsync()).catch(report);
