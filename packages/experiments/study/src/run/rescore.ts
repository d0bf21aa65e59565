/** Brings a folder's finished work up to today's ids, with no model loaded. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { gradeCompletions, type GradedRollout } from "@crosstrain/backends";
import type { ScoreOptions } from "@crosstrain/core";
import { readOwnLines, withFolderLock, writeAtomic } from "@crosstrain/files";
import { score } from "@crosstrain/rewards";
import { z } from "zod";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import { type EvaluationStage, isTraining } from "../plan/stage-graph.ts";
import type { ExecutorContext } from "./executor.ts";
import { measure } from "./measure.ts";
import { ROLLOUTS_FILE, seedsIn, stageFolder, staleEvaluation } from "./run-folder.ts";
import { readRecord, writeRecord } from "./stage-record.ts";

interface StoredRollout extends GradedRollout {
  ground_truth: string;
  sample: number;
  /** The small GPT's sampled evaluations hold its greedy rollouts too. */
  mode?: string;
}

type Context = Pick<ExecutorContext, "machine" | "signal" | "onNotice">;

const scoringSchema = z.object({
  lenient: z.boolean().default(false),
  strict: z.boolean().default(false),
  terminationBonus: z.number().default(0.1),
}) satisfies z.ZodType<ScoreOptions>;

async function readRollouts(folder: string): Promise<StoredRollout[]> {
  const rollouts: StoredRollout[] = [];
  for await (const rollout of readOwnLines<StoredRollout>(join(folder, ROLLOUTS_FILE)))
    rollouts.push(rollout);
  return rollouts;
}

/** Scores the rollouts in `source` with today's verifiers, and finishes the stage with them. `source` stays as it is. */
export async function rescore(
  { out, data, sets }: PreparedStudy,
  { stage, seed, source }: { stage: EvaluationStage; seed: number; source: string },
  { machine, signal = new AbortController().signal }: Context,
): Promise<void> {
  const folder = stageFolder(out, seed, stage);
  const before = (await readRecord(source))!;
  const scoring = scoringSchema.parse(before.settings);
  const stored = await readRollouts(source);
  await withFolderLock(folder, async () => {
    if (stored.some(({ data_source }) => data.scorers.has(data_source))) {
      const rows = await data.select(stage.settings.sets);
      const places = new Map(rows.map((row, place) => [`${row.data_source} ${row.extra_info.id}`, place]));
      const completions = stored.map((rollout) => ({
        ...rollout,
        row: places.get(`${rollout.data_source} ${rollout.id}`)!,
      }));
      const job = {
        settings: stage.settings,
        seed,
        folder,
        earlier: [],
        data,
        machine,
        slot: 0,
        signal,
        onStep() {},
      };
      await gradeCompletions(job, rows, completions, scoring);
    } else {
      const lines = stored.map((rollout) => {
        const verdict = score(rollout.data_source, rollout.ground_truth, rollout.completion, {
          ...scoring,
          catalog: data.catalog,
        });
        return `${JSON.stringify({ ...rollout, ...verdict })}\n`;
      });
      await writeAtomic(join(folder, ROLLOUTS_FILE), lines);
    }
    const wanted = stage.settings.temperature === 0 ? "greedy" : "sampled";
    const rollouts = (await readRollouts(folder)).filter(({ mode = wanted }) => mode === wanted);
    const measured = stage.evaluations.map(({ name }) => sets.get(name)!);
    const measurements = (await measure(rollouts, measured, seed, data.catalog)).map(
      (measurement, place) => ({
        ...measurement,
        probes: before.measurements[place]?.probes,
      }),
    );
    await writeRecord(folder, { ...before, id: stage.id, measurements });
  });
}

/** For every seed in the folder, since the results count them all. */
export async function rescoreStale(prepared: PreparedStudy, context: Context): Promise<void> {
  const { out, graph } = prepared;
  let count = 0;
  for (const seed of seedsIn(out)) {
    for (const stage of graph.stages) {
      if (isTraining(stage)) continue;
      const source = staleEvaluation(out, seed, stage);
      if (!source || !existsSync(join(source, ROLLOUTS_FILE))) continue;
      context.signal?.throwIfAborted();
      await rescore(prepared, { stage, seed, source }, context);
      count++;
    }
  }
  if (count > 0)
    context.onNotice(`A verifier has changed. Scored the stored rollouts of ${count} evaluation(s) again.`);
}
