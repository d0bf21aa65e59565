/** Runs every file in `tools/benchmarks/`, or those named, each in a process of its own. */
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";

const known = readdirSync("tools/benchmarks")
  .filter((file) => file.endsWith(".bench.ts"))
  .map((file) => file.replace(".bench.ts", ""));
/** Each takes from ten minutes to an hour, and runs only when it is named. */
const LONG = ["seed", "sweep", "fine-tuning"];
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
for (const name of asked.length > 0 ? asked : known.filter((each) => !LONG.includes(each))) {
  console.log(`\n${name}`);
  const file = `tools/benchmarks/${name}.bench.ts`;
  if (spawnSync(process.execPath, ["--import", "tsx", file], { stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
}
