/** The study whose screening round a probe is, and the file that hands it on. */
import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { InputError } from "@crosstrain/core";
import { type Complain, keyName, writeAtomic } from "@crosstrain/files";
import { DEFAULT_ROWS, readableName, type RunOptions } from "@crosstrain/study";
import { stringify } from "yaml";
import type { ProbedTask } from "./probed-task.ts";

export interface Probe {
  target: ProbedTask;
  candidates: ProbedTask[];
  /** A Hugging Face id or folder. Absent for the small GPT. */
  model?: string;
  steps: number;
  problems: number;
  maxNewTokens?: number;
}

const SOLVABILITY_SAMPLES = 4;

const FLAGS: Record<string, string> = {
  model: "--model",
  steps: "--steps",
  problems: "--count",
  maxNewTokens: "--max-new-tokens",
};

const inline = ({ name, keys }: ProbedTask): object => ({
  ...(("file" in keys || name !== keys.task) && { name }),
  ...keys,
});

/** It has no key that only one of `crosstrain mix` and `crosstrain study` takes. */
export function shortFormOf({ target, candidates, model, steps, problems, maxNewTokens }: Probe): object {
  // No more than are measured, since an easy level may have too few problems for the usual test split.
  const rows = "task" in target.keys && {
    rows: { test: Math.min(problems, DEFAULT_ROWS.test), ...target.keys.rows },
  };
  return {
    name: readableName(target.name),
    model: model ?? "small-gpt",
    method: "sft",
    target: { ...inline(target), ...rows },
    auxiliaries: candidates.map(inline),
    defaults: {
      sft: { steps },
      evaluate: { temperature: 0, problems, ...(maxNewTokens && { maxNewTokens }) },
    },
  };
}

/** The untrained model on each candidate. */
export function solvabilityFormOf({ candidates, model, problems, maxNewTokens }: Probe): object {
  return {
    name: "solvability",
    tasks: Object.fromEntries(candidates.map(({ name, keys }) => [name, keys])),
    bases: { base: { kind: "model", model } },
    conditions: { base: ["base"] },
    defaults: { evaluate: { problems, maxNewTokens, temperature: 1, samples: SOLVABILITY_SAMPLES } },
    evaluations: Object.fromEntries(candidates.map(({ name }) => [name, { config: name }])),
  };
}

/** The user wrote flags, so a complaint about a key of the study names the flag or the task behind it. */
export function complainOfFlags({ target, candidates }: Probe): Complain {
  return (path, message) => {
    const [key, ...rest] = path;
    const isListed = key === "auxiliaries" && rest.length > 0;
    const task = key === "target" ? target : isListed ? candidates[Number(rest.shift())] : undefined;
    const flag = key === "auxiliaries" ? "--candidate" : (FLAGS[String(path.at(-1))] ?? keyName(path));
    const subject = task ? [`${task.label}:`, ...(rest.length > 0 ? [keyName(rest)] : [])] : [flag];
    return new InputError([...subject, message].join(" "));
  };
}

/** Gives its path. A file that differs, as after the user's edits, is kept, and this one takes the next free name. */
export async function writeStudyFile(
  probe: Probe,
  home: string,
  { plugins = [], requirements = [], onNotice }: Pick<RunOptions, "plugins" | "requirements" | "onNotice">,
): Promise<string> {
  // A study finds its plug-ins from its own folder.
  const fromHome = plugins.map((plugin) => (existsSync(plugin) ? relative(home, plugin) : plugin));
  const text = stringify({
    ...shortFormOf(probe),
    ...(plugins.length > 0 && { plugins: fromHome }),
    ...(requirements.length > 0 && { requirements }),
  });
  for (let copy = 1; ; copy++) {
    const file = join(home, `study${copy > 1 ? `-copy-${copy}` : ""}.yaml`);
    if (!existsSync(file)) await writeAtomic(file, text);
    if (readFileSync(file, "utf8") === text) return file;
    onNotice?.(`${file} differs from the study that this probe would write, and is kept as it is.`);
  }
}
