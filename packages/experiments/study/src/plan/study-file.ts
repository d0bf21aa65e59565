import { existsSync, readdirSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { type Evaluation, kindAfter, STAGE_KINDS } from "@crosstrain/backends";
import { InputError, levelAt } from "@crosstrain/core";
import {
  checkSchema,
  type Complain,
  complainAt,
  productPath,
  readYaml,
  shippedOr,
  type YamlFile,
} from "@crosstrain/files";
import { seedsForVerdict } from "@crosstrain/results";
import { z } from "zod";
import { expandCommand } from "../command/expand-command.ts";
import { checkReported, readReported } from "../command/reported-evaluation.ts";
import { withBestCheckpoints } from "./best-checkpoint.ts";
import { comparisonsIn } from "./choice.ts";
import { checkOutcome, readComparisons, readGuards, sharedOutcome } from "./comparisons.ts";
import { withComposedNames } from "./composed-names.ts";
import { joinVersions } from "./join-versions.ts";
import { requireKnown } from "./require-known.ts";
import { readTasks } from "./study-tasks.ts";
import { findSweptKeys, versionsOf } from "./swept-keys.ts";
import { withDefaults } from "./defaults.ts";
import type { Circumstances, LongForm } from "./expand-design.ts";
import type { Condition, NamedStage, Settling, Study } from "./study.ts";
import {
  describedConditionSchema,
  evaluationSchema,
  MAX_SEEDS,
  stageNamesSchema,
  STUDY_FILE_VERSION,
  type StudyFileContent,
  studyFileSchema,
} from "./study-schema.ts";

/** Every condition gets these before any is dropped. */
const FIRST_SEEDS = 3;

function locate(fileOrName: string): string {
  const file = shippedOr("studies", fileOrName);
  if (existsSync(file)) return file;
  const ours = readdirSync(productPath("datasets/studies"))
    .filter((name) => name.endsWith(".yaml"))
    .map((name) => parse(name).name);
  throw new InputError(`${file}: no such file. Give a study file, or one of ours: ${ours.join(", ")}.`);
}

/** Beside the study file, or else one of our recipes by its name. */
function locateData(name: string, folder: string, complain: Complain): string {
  const beside = resolve(folder, name);
  if (existsSync(beside)) return beside;
  const shipped = shippedOr("recipes", name);
  if (shipped !== name) return shipped;
  throw complain(["data"], `names ${beside}, which does not exist. Give a recipe or a dataset folder.`);
}

/** A base where `base` is absent, and otherwise a stage that follows it. */
function readStage(
  name: string,
  base: NamedStage | undefined,
  content: StudyFileContent,
  complain: Complain,
): NamedStage {
  const [section, role] = base ? (["stages", "training"] as const) : (["bases", "base"] as const);
  const { kind: given, ...entry } = content[section][name]!;
  const kindSchema = z.enum(Object.keys(STAGE_KINDS).filter((known) => STAGE_KINDS[known]!.role === role));
  const kindName = checkSchema(kindSchema, given, (_, message) => complain([section, name, "kind"], message));
  const kind = kindAfter(base?.kindName, kindName);
  const merged = withDefaults(
    { entry, place: [section, name], kindName, defaults: content.defaults },
    complain,
  );
  const settings = checkSchema(kind.schema, merged.keys, merged.complain);
  return { name, kindName, kind, keys: merged.keys, settings, complain: merged.complain };
}

function readConditions(content: StudyFileContent, evaluations: string[], complain: Complain): Condition[] {
  const bases = new Map(
    Object.keys(content.bases).map((name) => [name, readStage(name, undefined, content, complain)]),
  );
  for (const [condition, figures] of Object.entries(content.paper)) {
    requireKnown(condition, Object.keys(content.conditions), ["paper", condition], complain);
    for (const evaluation of Object.keys(figures)) {
      requireKnown(evaluation, evaluations, ["paper", condition, evaluation], complain);
    }
  }
  const paper = new Map(Object.entries(content.paper));
  const conditions = Object.entries(content.conditions).map(([name, entry]) => {
    const here: Complain = (path, message) => complain(["conditions", name, ...path], message);
    const { stages: stageNames, description } =
      typeof entry === "object" && entry !== null && !Array.isArray(entry)
        ? checkSchema(describedConditionSchema, entry, here)
        : { stages: checkSchema(stageNamesSchema, entry, here), description: undefined };
    const stages = stageNames.map((stageName, index) => {
      const known = Object.keys(index === 0 ? content.bases : content.stages);
      requireKnown(stageName, known, ["conditions", name, index], complain);
      const first = bases.get(stageNames[0]!)!;
      return index === 0 ? first : readStage(stageName, first, content, complain);
    });
    const base = stages[0]!;
    const stranger = stages.find(({ kind }) => kind.engine !== base.kind.engine);
    if (stranger) {
      throw complain(
        ["conditions", name],
        `follows a ${base.kindName} base with a ${stranger.kindName} stage, which cannot train that model.`,
      );
    }
    for (const [index, { kind, settings, complain: complainInStage }] of stages.entries()) {
      const before = stages[index - 1];
      const conflict = before?.kind === kind && kind.conflict?.(settings, before.settings);
      if (conflict) throw complainInStage([], `cannot follow ${before.name}: ${conflict}`);
    }
    return { name, description, stages, paper: new Map(Object.entries(paper.get(name) ?? {})) };
  });
  // A stage that no condition names must be sound too.
  const used = new Set(conditions.flatMap(({ stages }) => stages.slice(1).map(({ name }) => name)));
  for (const name of Object.keys(content.stages))
    if (!used.has(name)) readStage(name, conditions[0]!.stages[0], content, complain);
  return conditions;
}

/** A range of difficulties makes an evaluation of each, such as `gcd at 3`. */
function atRungs(evaluation: Evaluation, difficulty: number | [number, number]): Evaluation[] {
  const { name, selection, complain } = evaluation;
  if (selection.level) throw complain(["difficulty"], "cannot stand beside a level. Give one of the two.");
  const at = (rung: number) => ({ ...evaluation, selection: { ...selection, level: levelAt(rung) } });
  if (typeof difficulty === "number") return [at(difficulty)];
  const [lowest, highest] = difficulty;
  return Array.from({ length: highest - lowest + 1 }, (_, step) => ({
    ...at(lowest + step),
    name: `${name} at ${lowest + step}`,
  }));
}

/** The metric that the study's outcome, or that of a comparison on this evaluation, needs of it. */
function metricAsked(
  { outcome, comparisons = [], evaluations }: StudyFileContent,
  name: string,
): Evaluation["metric"] {
  const own = comparisons.find(
    (each) => each.outcome && (each.evaluation ?? Object.keys(evaluations)[0]) === name,
  );
  const { kind } = own?.outcome ?? outcome ?? {};
  return kind === "loss" ? "loss" : kind === "accuracy" || kind === "pass@k" ? "accuracy" : undefined;
}

function readEvaluations(content: StudyFileContent, complainInFile: Complain): Evaluation[] {
  return Object.entries(content.evaluations).flatMap(([name, entry]) => {
    const { keys, complain } = withDefaults(
      { entry, place: ["evaluations", name], kindName: "evaluate", defaults: content.defaults },
      complainInFile,
    );
    if ("reported" in keys) return readReported(name, keys, content, complain);
    const {
      config,
      description,
      metric,
      split,
      level,
      difficulty,
      problems,
      temperature,
      samples,
      ...options
    } = checkSchema(evaluationSchema, keys, complain);
    if (temperature === 0 && samples > 1) {
      throw complain(
        ["samples"],
        `is ${samples}, but greedy rollouts are all alike. Give a temperature above 0.`,
      );
    }
    const selection = { config, split, level, problems };
    const evaluation = {
      name,
      description,
      metric: metric ?? metricAsked(content, name),
      selection,
      decoding: { temperature, samples, options },
      complain,
    };
    return difficulty === undefined ? evaluation : atRungs(evaluation, difficulty);
  });
}

function readFigures(
  { figures, conditions }: StudyFileContent,
  evaluations: string[],
  complain: Complain,
): Study["figures"] {
  for (const [index, { bars }] of (figures ?? []).entries()) {
    for (const [place, { condition, evaluation }] of bars.entries()) {
      const path = ["figures", index, "bars", place];
      requireKnown(condition, Object.keys(conditions), [...path, "condition"], complain);
      requireKnown(evaluation, evaluations, [...path, "evaluation"], complain);
    }
  }
  return figures;
}

/** The default budget lets a verdict stand though one seed goes against it. */
function readSettling(
  study: Study,
  { smallestEffect, budget }: StudyFileContent,
  complain: Complain,
): Settling | undefined {
  if (smallestEffect === undefined && !budget) return undefined;
  if (study.comparisons.length + study.candidates.length === 0) {
    const key = budget ? "budget" : "smallestEffect";
    throw complain([key], "is for comparisons, and the study has none. Add a second condition.");
  }
  const enough = Math.max(study.seeds, seedsForVerdict(comparisonsIn(study), 1));
  const maxSeeds = budget?.seeds ?? (budget?.hours ? MAX_SEEDS : enough);
  if (maxSeeds < study.seeds)
    throw complain(["budget", "seeds"], `is ${maxSeeds}, and seeds is ${study.seeds}. Give at least that.`);
  return { effect: smallestEffect, maxSeeds, maxHours: budget?.hours };
}

function readVersion(
  { value, complain, candidates, targets, sweeps }: LongForm,
  { file, data, isEarlier }: { file: string; data?: string; isEarlier: boolean },
): { study: Study; content: StudyFileContent } {
  const content = checkSchema(studyFileSchema, value, complain);
  for (const kindName of Object.keys(content.defaults)) {
    requireKnown(
      kindName,
      [...Object.keys(STAGE_KINDS), "evaluate", "source"],
      ["defaults", kindName],
      complain,
    );
  }
  const { name = parse(file).name, question, plugins, requirements, seeds, device, jobs, wandb } = content;
  const home = resolve(dirname(file));
  const dataPath = data
    ? locateData(data, ".", complainAt("--data"))
    : content.data && locateData(content.data, home, complain);
  const evaluations = readEvaluations(content, complain);
  const evaluationNames = evaluations.map((evaluation) => evaluation.name);
  const twin = evaluations.find((evaluation, index) => evaluationNames.indexOf(evaluation.name) < index);
  if (twin) throw twin.complain([], `gives a second evaluation the name ${twin.name}. Rename one.`);
  const conditions = readConditions(content, evaluationNames, complain);
  checkReported(conditions, evaluations);
  const compared = { content, conditions, evaluations, complain };
  const comparisons = readComparisons(compared);
  const outcome = sharedOutcome(content);
  const sides = candidates.flatMap(({ condition, control }) => [condition, control]);
  for (const { validation, test } of targets)
    checkOutcome(outcome, sides, validation ?? test, ["outcome"], compared);
  const study: Study = {
    name,
    question,
    file: resolve(file),
    home,
    dataPath,
    tasks: [],
    generated: [],
    plugins,
    requirements,
    seeds,
    device,
    jobs,
    wandb,
    slurm: { value: content.slurm, complain: (path, message) => complain(["slurm", ...path], message) },
    conditions,
    evaluations,
    comparisons,
    candidates,
    targets,
    outcome,
    guards: readGuards(compared),
    sweeps,
    figures: readFigures(content, evaluationNames, complain),
  };
  const { checkpoint = isEarlier ? "last" : "best" } = content;
  if (checkpoint === "best") study.conditions = withBestCheckpoints(study, content);
  return {
    study: { ...study, ...readTasks(content.tasks, study, complain, content.defaults.source, home) },
    content,
  };
}

/** `file` says where its paths start. */
export interface StudyText extends YamlFile {
  file: string;
}

/** Of a study file, or of one of ours by its name. */
export async function readStudyText(fileOrName: string): Promise<StudyText> {
  const file = locate(fileOrName);
  const { value: written, complain } = await readYaml(file);
  const version = (written as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > STUDY_FILE_VERSION) {
    throw complain(
      ["version"],
      `is ${version}, and this crosstrain reads ${STUDY_FILE_VERSION}. Upgrade it.`,
    );
  }
  return { file, value: withComposedNames(written), complain };
}

/** `data` stands in for the file's own. */
export function studyOf(
  { file, value: composed, complain }: StudyText,
  { data, isEarlier = false, planner }: Partial<Omit<Circumstances, "isSwept">> & { data?: string },
): Study {
  const swept = findSweptKeys(composed, complain);
  const isSwept = swept.some(({ values }) => values.length > 1);
  const versions = versionsOf(composed, swept, complain).map(({ picks, value }) => ({
    picks,
    ...readVersion(expandCommand({ value, complain }, { isSwept, isEarlier, planner }), {
      file,
      data,
      isEarlier,
    }),
  }));
  const study = joinVersions(swept, versions);
  if (study.guards.length > 0 && study.comparisons.length + study.candidates.length === 0)
    throw complain(["guards"], "is for comparisons, and the study has none. Add a second condition.");
  const settle = readSettling(study, versions[0]!.content, complain);
  // Candidates race from their first seed on.
  const first = study.candidates.length > 0 ? 1 : FIRST_SEEDS;
  return settle
    ? { ...study, settle, seeds: Math.min(Math.max(study.seeds, first), settle.maxSeeds) }
    : study;
}

/** `isEarlier` says that an earlier release began its folder, and keeps the defaults that decided its stages then. */
export async function readStudy(
  source: string | StudyText,
  data?: string,
  isEarlier = false,
): Promise<Study> {
  return studyOf(typeof source === "string" ? await readStudyText(source) : source, { data, isEarlier });
}
