import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { writeAtomic } from "@crosstrain/files";
import { readableName } from "@crosstrain/study";
import { stringify } from "yaml";
import { confirmingStudy, type Design } from "./probe-studies.ts";
import type { ProbedTask } from "./probed-task.ts";
import type { ProbeRunOptions } from "./readings.ts";

/** Gives its path. A file that differs, as after the user's edits, is kept, and this one takes the next free name. */
export async function writeConfirmingStudy(
  design: Design,
  candidate: ProbedTask,
  steps: number,
  home: string,
  { plugins = [], requirements = [], onNotice }: ProbeRunOptions,
): Promise<string> {
  const name = readableName(`${design.target.name} with ${candidate.name}`);
  // A study finds its plug-ins from its own folder.
  const fromHome = plugins.map((plugin) => (existsSync(plugin) ? relative(home, plugin) : plugin));
  const text = stringify({
    name,
    ...(plugins.length > 0 && { plugins: fromHome }),
    ...(requirements.length > 0 && { requirements }),
    ...confirmingStudy(design, candidate, steps),
  });
  for (let copy = 1; ; copy++) {
    const file = join(home, `${name}${copy > 1 ? `-copy-${copy}` : ""}.yaml`);
    if (!existsSync(file)) await writeAtomic(file, text);
    if (readFileSync(file, "utf8") === text) return file;
    onNotice?.(`${file} differs from the study that this probe would write, and is kept as it is.`);
  }
}
