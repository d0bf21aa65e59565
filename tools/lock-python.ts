/** Compiles each environment's `.in` file to its lock, with uv. Pins stay unless `--upgrade` is given. */
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename } from "node:path";

const FOLDER = "packages/environments/locks";

/** These take the versions that another lock has, so that tests run on what users get. */
const LEADERS: Record<string, string> = {
  "math-verify": "peers",
  trainer: "trl",
  dev: "trl",
  rewards: "trl",
  grader: "trl",
  "reasoning-gym": "peers",
};

const names = readdirSync(FOLDER).flatMap((file) => (file.endsWith(".in") ? basename(file, ".in") : []));
for (const name of names.toSorted((a, b) => Number(a in LEADERS) - Number(b in LEADERS))) {
  const args = [
    ...`pip compile ${name}.in --output-file ${name}.txt`.split(" "),
    ..."--universal --python-version 3.11 --quiet --no-header --no-annotate".split(" "),
    ...(name in LEADERS ? ["--constraints", `${LEADERS[name]}.txt`] : []),
    ...process.argv.slice(2),
  ];
  execFileSync("uv", args, { cwd: FOLDER, stdio: "inherit" });
}
