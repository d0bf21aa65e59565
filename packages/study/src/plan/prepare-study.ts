import { join, resolve } from "node:path";
import type { Split } from "@crosstrain/core";
import type { PlannedStudy } from "./outline.ts";
import { loadProblemSet, type ProblemSet } from "../data/problem-set.ts";
import { checkOwnFolder } from "../run/results-files.ts";
import { isTraining, planStages } from "./stage-graph.ts";
import { openData, type StudyData } from "../data/study-data.ts";
import { readTakenIds } from "./former-ids.ts";
import { planSweeps } from "./recommendations.ts";
import { catalogOfStudy, type CatalogChoice } from "./study-catalog.ts";
import type { Study } from "./study.ts";
import { readStudy } from "./study-file.ts";

export interface PrepareOptions extends CatalogChoice {
  /** A study file, or the name of one of ours, such as `smoke`. */
  study: string;
  /** A recipe or a dataset folder, in place of the file's `data`. */
  data?: string;
  /** Default: `runs/<the study's name>`. */
  out?: string;
  /** Told of each thing that starts or ends, in a line of text. */
  onNotice?: (message: string) => void;
}

export interface PreparedStudy extends PlannedStudy {
  /** An absolute path. */
  out: string;
  data: StudyData;
}

function outFolder(out: string | undefined, { name }: Study): string {
  return resolve(out ?? join("runs", name));
}

/** The absolute path of a study's output folder. It builds nothing. */
export async function outFolderOf({ study, data, out }: PrepareOptions): Promise<string> {
  return outFolder(out, await readStudy(study, data));
}

/** Reads a study, builds its data if need be, and lays out its stages. Only Python tasks need Python for that. */
export async function prepareStudy({
  onNotice = () => {},
  ...options
}: PrepareOptions): Promise<PreparedStudy> {
  const study = await readStudy(options.study, options.data);
  const out = outFolder(options.out, study);
  await checkOwnFolder(out, study.name);
  const catalog = await catalogOfStudy(study, options);
  const data = await openData(study, { out, catalog, onNotice });
  const graph = await planStages(study, data, await readTakenIds(out));
  await data.checkUsedFiles();
  const sets = new Map<string, ProblemSet>();
  for (const evaluation of study.evaluations)
    sets.set(evaluation.name, await loadProblemSet(evaluation, data));
  const sources = graph.stages
    .flatMap((stage): { config: string; split: Split }[] =>
      isTraining(stage) ? stage.definition.kind.uses(stage.definition.settings) : stage.settings.sets,
    )
    .flatMap(({ config, split }) => data.sources(config, split));
  return {
    study,
    out,
    data,
    graph,
    sets,
    sweeps: planSweeps(study, data),
    plugins: catalog.pluginsFor(sources),
  };
}
