#!/usr/bin/env node
import { FailureError, InputError } from "@crosstrain/core";
import { explainSystemError } from "@crosstrain/files";
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";
import { note } from "./terminal.ts";

// A reader such as `head` has all it wants.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

// Unhandled, a limit on file size kills the process. Handled, it is an error that we can explain.
process.on("SIGXFSZ", () => undefined);

try {
  await createProgram().parseAsync();
} catch (thrown) {
  const error = explainSystemError(thrown);
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof InputError || error instanceof FailureError) {
    note(`crosstrain: ${error.message}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  } else {
    throw error;
  }
}
