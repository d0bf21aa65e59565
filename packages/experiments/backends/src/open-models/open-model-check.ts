/** Finds what a language-model stage would refuse, before any stage starts. */
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import type { Complain } from "@crosstrain/files";
import { z } from "zod";
import type { StageData } from "../stage-data.ts";
import type { Machine } from "../process/machine.ts";
import { gradingKeys, OPEN_MODELS } from "./open-model-spec.ts";
import { checkSpec } from "../process/python-stage.ts";

/** Of each task. The longest in characters may not be the longest in tokens, so the stage checks them all again. */
const LONGEST_ROWS = 32;

export const namedModel = z.object({ model: z.string(), revision: z.string().nullish() });

export interface Preflight {
  /** The base's settings. One that names no Hugging Face model has no context to check yet. */
  base?: unknown;
  rows: readonly ProblemRow[];
  /** Absent where the rows' solutions follow their prompts. */
  maxNewTokens?: number;
  vllm?: boolean;
  trains?: boolean;
}

/** The model's folder if there is one of that name beside the study file, or else its name as it is. */
export function locateModel(model: string, home: string): string {
  return existsSync(join(resolve(home, model), "config.json")) ? resolve(home, model) : model;
}

function longestOfEachTask({ rows, maxNewTokens }: Preflight): ProblemRow[] {
  const lengthOf = ({ prompt, solution }: ProblemRow): number =>
    prompt.reduce((sum, { content }) => sum + content.length, maxNewTokens ? 0 : solution.length);
  const taken = new Map<string, number>();
  return rows
    .toSorted((a, b) => lengthOf(b) - lengthOf(a))
    .filter(
      ({ data_source: task }) => taken.set(task, (taken.get(task) ?? 0) + 1).get(task)! <= LONGEST_ROWS,
    );
}

export const isScoredRow = ({ reward_model }: ProblemRow): boolean => reward_model.style !== "none";

/** Why these rows cannot be scored, if they cannot. */
export function unscoredFault(rows: readonly ProblemRow[]): string | undefined {
  const first = rows.find((row) => !isScoredRow(row));
  return first && `${first.data_source} has rows with no checkable answer, so no reply to them can be scored`;
}

/** Why these rows have no loss, if they have none. */
export function unsolvedFault(rows: readonly ProblemRow[]): string | undefined {
  const first = rows.find(({ solution }) => solution === "");
  return first && `${first.data_source} has rows with no solution, on which a loss could fall`;
}

/** Tries the device, the model's name, its context and each task's reward. */
export async function preflight(
  wanted: Preflight,
  machine: Machine,
  complain: Complain,
  data: Pick<StageData, "scorers" | "home">,
  module = OPEN_MODELS,
): Promise<void> {
  const named = namedModel.safeParse(wanted.base).data;
  const folder = await mkdtemp(join(tmpdir(), "crosstrain-"));
  try {
    const spec = {
      stage: "preflight",
      ...(await gradingKeys(folder, longestOfEachTask(wanted), data)),
      ...(named && { ...named, model: locateModel(named.model, data.home) }),
      maxNewTokens: wanted.maxNewTokens,
      vllm: wanted.vllm,
      trains: wanted.trains,
      // A launcher's GPUs may be on other machines.
      device: machine.launcher ? "auto" : machine.device,
    };
    const fault = await checkSpec(module, spec, machine);
    if (fault) throw complain([], `cannot run. ${[fault.key.join("."), fault.detail].join(" ").trim()}`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
