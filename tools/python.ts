/** `tsx tools/python.ts ENV ARGS…` runs Python with those arguments in one of our locked environments. */
import { spawnSync } from "node:child_process";
import { FailureError, InputError } from "@crosstrain/core";
import { ENVIRONMENT_NAMES, pythonEnvironment } from "@crosstrain/environments";

const [asked, ...args] = process.argv.slice(2);
try {
  const name = ENVIRONMENT_NAMES.find((known) => known === asked);
  if (!name) throw new InputError(`Usage: tsx tools/python.ts ${ENVIRONMENT_NAMES.join("|")} ARGS…`);
  const { executable, env } = await pythonEnvironment(name);
  process.exitCode = spawnSync(executable, args, { env, stdio: "inherit" }).status ?? 1;
} catch (error) {
  if (!(error instanceof InputError || error instanceof FailureError)) throw error;
  console.error(error.message);
  process.exitCode = error instanceof InputError ? 2 : 1;
}
