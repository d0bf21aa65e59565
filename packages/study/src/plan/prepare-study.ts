import { join, resolve } from "node:path";
import type { PlannedStudy } from "./outline.ts";
import { loadProblemSet, type ProblemSet } from "../data/problem-set.ts";
import { checkOwnFolder } from "../run/results-files.ts";
import { planStages } from "./stage-graph.ts";
import { openData, type StudyData } from "../data/study-data.ts";
import { readStudy } from "./study-file.ts";

export interface PrepareOptions {
  /** A study file, or the name of one of ours, such as `smoke`. */
  study: string;
  /** A recipe or a dataset folder, in place of the file's `data`. */
  data?: string;
  /** Modules or packages with more tasks, beside those that the file names. */
  plugins?: string[];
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

/** Reads a study, builds its data if need be, and lays out its stages. It needs no Python. */
export async function prepareStudy({
  onNotice = () => {},
  ...options
}: PrepareOptions): Promise<PreparedStudy> {
  const study = await readStudy(options.study, options.data);
  const out = resolve(options.out ?? join("runs", study.name));
  await checkOwnFolder(out, study.name);
  const data = await openData(study, { out, onNotice });
  const graph = planStages(study, data);
  await data.checkUsedFiles();
  const sets = new Map<string, ProblemSet>();
  for (const evaluation of study.evaluations)
    sets.set(evaluation.name, await loadProblemSet(evaluation, data));
  return { study, out, data, graph, sets };
}
