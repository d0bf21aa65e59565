import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, type Split } from "@crosstrain/core";
import { answersOf } from "@crosstrain/results";
import type { PlannedStudy } from "./outline.ts";
import { loadProblemSet, type ProblemSet, withMetric } from "../data/problem-set.ts";
import { checkOwnFolder } from "../run/results-files.ts";
import { isTraining, planStages, type StageGraph } from "./stage-graph.ts";
import { decontaminate, type SourceContamination } from "../data/decontaminate.ts";
import { openData } from "../data/open-data.ts";
import type { StudyData } from "../data/study-data.ts";
import { rememberStudy } from "../export/study-of-folder.ts";
import { folderWithId, seedsIn } from "../run/run-folder.ts";
import { usesOf } from "./study-tasks.ts";
import { beganEarlier, migrateFolder } from "../run/migrate-folder.ts";
import { catalogOfStudy, type CatalogChoice } from "./study-catalog.ts";
import { readStudy, type StudyText } from "./study-file.ts";
import type { Study } from "./study.ts";
import { holdsSearch } from "../mix/search-log.ts";

export interface PrepareOptions extends CatalogChoice {
  /** A study file, or the name of one of ours, such as `smoke`. */
  study: string;
  /** A recipe or a dataset folder, in place of the file's `data`. */
  data?: string;
  /** A folder that holds the files which the study would download. */
  input?: string;
  /** Default: `runs/<the study's name>`. */
  out?: string;
  /** Told of each thing that starts or ends, in a line of text. */
  onNotice?: (message: string) => void;
}

export interface PreparedStudy extends PlannedStudy {
  /** An absolute path. */
  out: string;
  data: StudyData;
  /** `retrained` names the stages that this folder once trained on rows which leak. */
  contamination: { sources: SourceContamination[]; only?: string[]; retrained?: string[] };
  /** For stages that draw fresh problems to train on. */
  heldOutFile?: string;
}

/** The stages of `leaking` that the folder holds, and that have another id without their leaks. */
function restingOnLeaks(
  leaking: StageGraph,
  graph: StageGraph,
  out: string,
  onNotice: (message: string) => void,
): string[] {
  const seeds = seedsIn(out);
  const isStored = (id: string | undefined): boolean => seeds.some((seed) => folderWithId(out, seed, id));
  const labels = leaking.stages
    .filter((stage) => isTraining(stage) && !graph.stages.some(({ id }) => id === stage.id))
    .filter(({ id, formerId }) => isStored(id) || isStored(formerId))
    .map(({ label }) => label);
  if (graph.stages.some(({ id, label }) => labels.includes(label) && !isStored(id)))
    onNotice(
      `The results in ${out} rest on a leak, so these stages must be trained again: ${labels.join("; ")}.`,
    );
  return labels;
}

export function outOf({ name }: Study, { out = join("runs", name) }: PrepareOptions): string {
  return resolve(out);
}

async function setsOf({ evaluations }: Study, data: StudyData): Promise<Map<string, ProblemSet>> {
  const sets = new Map<string, ProblemSet>();
  for (const evaluation of evaluations) sets.set(evaluation.name, await loadProblemSet(evaluation, data));
  return sets;
}

function withMetrics(study: Study, data: StudyData): Study {
  const evaluations = study.evaluations.map((each) => withMetric(each, data));
  // A lower loss earns a recommendation only with more right answers, where there are any to check.
  const answers = evaluations
    .filter(({ name, metric }) => metric === "loss" && study.targets.some(({ test }) => test === name))
    .filter(({ selection }) => data.isScored(selection.config))
    .map((each) => ({
      ...each,
      name: answersOf(each.name),
      metric: "accuracy" as const,
      decoding: { temperature: 0, samples: 1, options: {} },
    }));
  return { ...study, evaluations: [...evaluations, ...answers] };
}

/** Lays out another study in the same folder, on data that is already open and holds all that it uses. */
export async function layOut(written: Study, prepared: PreparedStudy): Promise<PreparedStudy> {
  const { data } = prepared;
  const study = withMetrics(written, data);
  return { ...prepared, study, graph: await planStages(study, data), sets: await setsOf(study, data) };
}

/** Reads a study, builds its data if need be, and lays out its stages. Only Python tasks need Python for that. */
export async function prepareStudy(options: PrepareOptions, text?: StudyText): Promise<PreparedStudy> {
  const source = text ?? options.study;
  const asNew = await readStudy(source, options.data);
  const out = outOf(asNew, options);
  if (await holdsSearch(out))
    throw new InputError(`${out} holds the runs of crosstrain mix. Give the study another --out.`);
  return prepareRead(beganEarlier(out) ? await readStudy(source, options.data, true) : asNew, out, options);
}

export async function prepareRead(
  written: Study,
  out: string,
  { onNotice = () => {}, ...options }: PrepareOptions,
): Promise<PreparedStudy> {
  await checkOwnFolder(out, written.name);
  const input = options.input && resolve(options.input);
  const catalog = await catalogOfStudy(written, options);
  const uses = usesOf(written);
  const unchecked = await openData(written, uses, { out, catalog, input, onNotice });
  const study = withMetrics(written, unchecked);
  const leaking = await planStages(study, unchecked);
  const { data, heldOutFile, ...found } = await decontaminate(
    unchecked,
    { ...study, uses },
    { out, onNotice },
  );
  const graph = await planStages(study, data);
  const retrained = restingOnLeaks(leaking, graph, out, onNotice);
  const plugins = options.plugins?.map((plugin) => (existsSync(plugin) ? resolve(plugin) : plugin));
  await migrateFolder(out, graph.stages, onNotice);
  await rememberStudy(out, {
    study: study.file,
    data: options.data && study.dataPath,
    input,
    plugins,
    requirements: options.requirements,
  });
  const sets = await setsOf(study, data);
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
    contamination: { ...found, ...(retrained.length > 0 && { retrained }) },
    heldOutFile,
    sets,
    plugins: catalog.pluginsFor(sources),
  };
}
