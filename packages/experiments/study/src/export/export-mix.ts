/** The very rows that a condition was trained on, as a dataset. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type MachineOptions, openMachine, SFT_FILES, sftFiles } from "@crosstrain/backends";
import { InputError, isCut, type ProblemRow, quote, type Split } from "@crosstrain/core";
import { type DatasetFormat, fileRow, writeRows } from "@crosstrain/dataset";
import { refuseForeignFile, writeOutput } from "@crosstrain/files";
import { readResults } from "@crosstrain/results";
import type { StudyData } from "../data/study-data.ts";
import { prepareFolder } from "../mix/mix-study.ts";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import { ancestorsOf, type TrainingStage } from "../plan/stage-graph.ts";
import { withPlugins } from "../run/plugin-machine.ts";
import { RESULTS_FILE } from "../run/results-files.ts";
import { stageFolder } from "../run/run-folder.ts";
import { seedOf } from "../run/run-job.ts";
import { readRecord } from "../run/stage-record.ts";
import { recallStudy, type StudyOfFolder } from "./study-of-folder.ts";

const CONFIG = "mix";

export interface ExportMixOptions extends Partial<StudyOfFolder>, Pick<MachineOptions, "python"> {
  /** A study's output folder. */
  run: string;
  out: string;
  /** Default: the one that the study recommends. */
  condition?: string;
  /** Whose order of rows. Default: the first finished. */
  seed?: number;
  formats?: DatasetFormat[];
  onNotice?(message: string): void;
}

export interface ExportedMix {
  out: string;
  condition: string;
  seed: number;
  /** `rows` counts repeats. */
  sources: { source: string; rows: number; distinct: number }[];
  /** Those for supervised trainers, beside the dataset. */
  sftFiles: string[];
}

type Turn = { config: string; row: ProblemRow };

async function turnsOf(
  stage: TrainingStage,
  seed: number,
  prepared: PreparedStudy,
  options: ExportMixOptions,
): Promise<Turn[]> {
  const { out, data } = prepared;
  const { kind, kindName, settings } = stage.definition;
  const folder = stageFolder(out, seed, stage);
  if (!kind.trainedRows)
    throw new InputError(`${stage.label} is a ${kindName} stage, which trains on no mix of rows.`);
  if (!(await readRecord(folder))) {
    throw new InputError(
      `${out} has no finished ${stage.label} for seed ${seed}, as the study and its data now stand. Run the study again first.`,
    );
  }
  const { python, onNotice = () => {} } = options;
  const machine = withPlugins(await openMachine({ device: "cpu", jobs: 1, python }, onNotice), prepared, {
    python,
    onNotice,
  });
  const earlier = ancestorsOf(stage).map((each) => ({
    folder: stageFolder(out, seed, each),
    settings: each.definition.settings,
  }));
  return kind.trainedRows({ settings, seed: seedOf(stage, seed), folder, earlier, data, machine });
}

function datasetRow({ config, row }: Turn, data: StudyData): ProblemRow {
  const { origin, scorer } = data.source(config)!;
  return origin === "files" ? fileRow(row, scorer) : row;
}

export async function exportMix(options: ExportMixOptions): Promise<ExportedMix> {
  const { run, formats, onNotice } = options;
  if (!existsSync(join(run, RESULTS_FILE)))
    throw new InputError(
      `${run} has no ${RESULTS_FILE}. Give the output folder of a study, such as runs/mine.`,
    );
  const results = await readResults(join(run, RESULTS_FILE));
  const names = results.conditions.map(({ name }) => quote(name)).join(", ");
  const {
    condition = results.recommendation?.recommended ? results.recommendation.condition : undefined,
    seed = results.seeds[0]!,
  } = options;
  if (condition === undefined)
    throw new InputError(
      `This study recommends no mix${results.unfinished ? `, and is not finished. ${results.unfinished}` : "."} To export one all the same, give --condition: ${names}.`,
    );
  const origin = options.study ? { ...options, study: options.study } : await recallStudy(run);
  if (!origin)
    throw new InputError(`${run} was made elsewhere, or has moved. Name its study file with --study.`);
  const prepared = await prepareFolder({ ...origin, out: run, onNotice });
  const { study, graph, data } = prepared;
  const plan = graph.conditions.find((each) => each.condition.name === condition);
  if (!plan) throw new InputError(`The study has no condition ${quote(condition)}. Use one of: ${names}.`);

  const turns: Turn[][] = [];
  // The base stands for the model that the user brings, unless it is all that was trained.
  for (const stage of plan.training.length > 1 ? plan.training.slice(1) : plan.training)
    turns.push(await turnsOf(stage, seed, prepared, options));
  const train = turns.flat();
  if (train.length === 0)
    throw new InputError(`${quote(condition)} was measured before it had trained on any row.`);
  const target = study.evaluations[0]!.selection.config;
  const heldOut: Partial<Record<Split, ProblemRow[]>> = {};
  for (const split of ["validation", "test"] as const) {
    const rows = await data.rows(target, split);
    if (rows.length > 0) heldOut[split] = rows.map((row) => datasetRow({ config: target, row }, data));
  }

  const out = resolve(options.out);
  for (const name of SFT_FILES) await refuseForeignFile(join(out, name));
  const splits = { train: train.map((turn) => datasetRow(turn, data)), ...heldOut };
  const hasHorizon = splits.train.some(({ horizon }) => horizon) || undefined;
  await writeRows({
    out,
    configs: { [CONFIG]: { splits, hasHorizon } },
    formats,
    seed,
    catalog: data.catalog,
  });
  const hasCuts = splits.train.some(isCut);
  if (hasCuts) onNotice?.("Wrote no file for TRL, which would teach an end of reply at each row's horizon.");
  const wantsMessages = plan.training.some(({ definition: { kind, settings } }) =>
    kind.readsMessages?.(settings),
  );
  const files = sftFiles(hasCuts ? [] : splits.train, wantsMessages);
  for (const [name, lines] of files) await writeOutput(join(out, name), lines);
  const sources = [...new Set(train.map(({ config }) => config))].map((source) => {
    const ids = train.flatMap(({ config, row }) => (config === source ? row.extra_info.id : []));
    return { source, rows: ids.length, distinct: new Set(ids).size };
  });
  return { out, condition, seed, sources, sftFiles: [...files.keys()] };
}
