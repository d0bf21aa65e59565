/** Compiles each environment's `.in` file to its lock, with uv. Pins stay unless `--upgrade` is given. */
import { execFileSync } from "node:child_process";
import { ENVIRONMENT_NAMES } from "@crosstrain/environments";

// These take the versions that `trl` has, so that tests run on what users get.
const FOLLOWERS = new Set(["trainer", "dev", "rewards"]);

const leadersFirst = ENVIRONMENT_NAMES.toSorted(
  (a, b) => Number(FOLLOWERS.has(a)) - Number(FOLLOWERS.has(b)),
);
for (const name of leadersFirst) {
  const args = [
    ...`pip compile ${name}.in --output-file ${name}.txt`.split(" "),
    ..."--universal --python-version 3.11 --quiet --no-header --no-annotate".split(" "),
    ...(FOLLOWERS.has(name) ? ["--constraints", "trl.txt"] : []),
    ...process.argv.slice(2),
  ];
  execFileSync("uv", args, { cwd: "packages/environments/locks", stdio: "inherit" });
}
