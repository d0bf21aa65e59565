/** Reads the scores that the user's trainer wrote, or runs their harness on its model and reads those. */
import { existsSync } from "node:fs";
import { mkdtemp, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError, quote } from "@crosstrain/core";
import { checkSchema, complainAt } from "@crosstrain/files";
import { findEvaluation, readRunFolder, type RunScores } from "@crosstrain/logs";
import { z } from "zod";
import type { DataUse, Decoding } from "../requests.ts";
import type { Engine, ReportedScores, StageJob } from "../stage-kind.ts";
import { commandSchema, namesSchema } from "./arguments.ts";
import { heldOutUses, layoutSchema } from "./handed-rows.ts";
import { digestsOf } from "./named-files.ts";
import { checkProgram, OUT, outcomeOf, runProgram } from "./run-program.ts";

export const harnessSchema = z.strictObject({
  run: commandSchema(["model", "out"], ["seed", "validation", "test"]).default([]),
  files: namesSchema,
  heldOut: namesSchema,
  layout: layoutSchema,
});

const harnessOf = ({ options }: Decoding): z.infer<typeof harnessSchema> =>
  checkSchema(harnessSchema, options, complainAt("An evaluation"));

export const harnessUses = (decoding: Decoding): DataUse[] => heldOutUses(harnessOf(decoding));

/** The base's `model`, which only `{model}` hands on. */
export const modelOfBase = (base: unknown): string | undefined => (base as { model?: string }).model;

/** What `{model}` stands for. */
export function modelBefore({ earlier }: Pick<StageJob<unknown>, "earlier">): string | undefined {
  return earlier.length > 1 ? join(earlier.at(-1)!.folder, OUT) : modelOfBase(earlier[0]!.settings);
}

function scoresOf(run: RunScores, asked: string, folder: string): ReportedScores {
  const { name, ...evaluation } = findEvaluation(
    run.evaluations,
    asked,
    [...run.notes, `${folder} has no evaluation ${quote(asked)}.`].join("\n"),
  );
  const scores = run.scores.filter((score) => score.evaluation === name);
  return {
    metric: evaluation.metric,
    minimize: evaluation.minimize,
    problems: scores.map(({ problem }) => problem ?? null),
    values: scores.map(({ value }) => value),
  };
}

async function readScores(folder: string, hasHarness: boolean): Promise<RunScores> {
  try {
    return await readRunFolder(folder);
  } catch (error) {
    if (!(error instanceof InputError) || hasHarness) throw error;
    throw new InputError(
      `${error.message}\nHave your program write its scores under {out}, or give a command that evaluates. To train this run again as it stands, delete ${dirname(folder)}.`,
    );
  }
}

export const commandEngine: Engine = {
  name: "command",
  holds: "prompts",
  fingerprint: () => null,
  identity: (settings) => ({ ...harnessOf(settings), names: settings.sets.map(({ reported }) => reported) }),
  digests: (settings, data) => digestsOf(harnessOf(settings), data),
  async checkDecoding(decoding, _, complain, { data, earlier }) {
    const harness = harnessOf(decoding);
    if (harness.run.length > 0) checkProgram(harness, data.home, complain);
    if (earlier.length === 1 && (harness.run.length === 0 || !modelOfBase(earlier[0])))
      throw complain(
        [],
        "cannot measure a condition that has no stage. That takes `run`, and a base's `model`.",
      );
  },
  async evaluate(job) {
    const harness = harnessOf(job.settings);
    const hasHarness = harness.run.length > 0;
    const folder = hasHarness ? join(job.folder, OUT) : modelBefore(job)!;
    // The scores of an attempt that was stopped or refused must not pass for this one's.
    if (hasHarness && existsSync(folder))
      await rename(folder, join(await mkdtemp(join(job.folder, ".replaced-")), OUT));
    const outcome = hasHarness ? await runProgram(harness, { model: modelBefore(job) }, job) : outcomeOf({});
    const run = await readScores(folder, hasHarness);
    return {
      // Results may be published, and the folder's path is this machine's business.
      outcome: { ...outcome, warnings: run.notes.map((note) => note.replaceAll(folder, "{out}")) },
      rollouts: (async function* () {})(),
      reported: job.settings.sets.map(({ reported }) => scoresOf(run, reported!, folder)),
    };
  },
};
