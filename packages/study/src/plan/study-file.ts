import { existsSync, readdirSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { InputError, quote } from "@crosstrain/core";
import {
  checkSchema,
  type Complain,
  complainAt,
  type KeyPath,
  productPath,
  readYaml,
  shippedOr,
} from "@crosstrain/files";
import { z } from "zod";
import { withDefaults } from "./defaults.ts";
import { expandDesign } from "./expand-design.ts";
import type { Evaluation } from "../data/requests.ts";
import type { Comparison, Condition, NamedStage, Study } from "./study.ts";
import { STAGE_KINDS } from "../stages/stage-kinds.ts";
import {
  evaluationSchema,
  STUDY_FILE_VERSION,
  type StudyFileContent,
  studyFileSchema,
} from "./study-schema.ts";

function locate(fileOrName: string): string {
  const file = shippedOr("studies", fileOrName);
  if (existsSync(file)) return file;
  const ours = readdirSync(productPath("datasets/studies")).map((name) => parse(name).name);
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

function requireKnown(name: string, known: string[], path: KeyPath, complain: Complain): void {
  if (known.includes(name)) return;
  const choice = known.length > 0 ? `Use one of: ${known.join(", ")}.` : "The file defines none.";
  throw complain(path, `names ${quote(name)}, which is unknown here. ${choice}`);
}

function readStages(
  section: "bases" | "stages",
  content: StudyFileContent,
  complain: Complain,
): Map<string, NamedStage> {
  const role = section === "bases" ? "base" : "training";
  const kindSchema = z.enum(Object.keys(STAGE_KINDS).filter((name) => STAGE_KINDS[name]!.role === role));
  return new Map(
    Object.entries(content[section]).map(([name, { kind: given, ...entry }]) => {
      const kindName = checkSchema(kindSchema, given, (_, message) =>
        complain([section, name, "kind"], message),
      );
      const kind = STAGE_KINDS[kindName]!;
      const merged = withDefaults(
        { entry, place: [section, name], kindName, defaults: content.defaults },
        complain,
      );
      const settings = checkSchema(kind.schema, merged.keys, merged.complain);
      return [name, { name, kindName, kind, settings, complain: merged.complain }];
    }),
  );
}

function readConditions(content: StudyFileContent, complain: Complain): Condition[] {
  const bases = readStages("bases", content, complain);
  const laterStages = readStages("stages", content, complain);
  for (const [condition, figures] of Object.entries(content.paper)) {
    requireKnown(condition, Object.keys(content.conditions), ["paper", condition], complain);
    for (const evaluation of Object.keys(figures)) {
      requireKnown(evaluation, Object.keys(content.evaluations), ["paper", condition, evaluation], complain);
    }
  }
  const paper = new Map(Object.entries(content.paper));
  return Object.entries(content.conditions).map(([name, stageNames]) => {
    const stages = stageNames.map((stageName, index) => {
      const known = index === 0 ? bases : laterStages;
      requireKnown(stageName, [...known.keys()], ["conditions", name, index], complain);
      return known.get(stageName)!;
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
    return { name, stages, paper: new Map(Object.entries(paper.get(name) ?? {})) };
  });
}

function readEvaluations(content: StudyFileContent, complainInFile: Complain): Evaluation[] {
  return Object.entries(content.evaluations).map(([name, entry]) => {
    const { keys, complain } = withDefaults(
      { entry, place: ["evaluations", name], kindName: "evaluate", defaults: content.defaults },
      complainInFile,
    );
    const { config, split, level, problems, temperature, samples, ...options } = checkSchema(
      evaluationSchema,
      keys,
      complain,
    );
    if (temperature === 0 && samples > 1) {
      throw complain(
        ["samples"],
        `is ${samples}, but greedy rollouts are all alike. Give a temperature above 0.`,
      );
    }
    const selection = { config, split, level, problems };
    return { name, selection, decoding: { temperature, samples, options }, complain };
  });
}

function readComparisons(content: StudyFileContent, complain: Complain): Comparison[] {
  const conditions = Object.keys(content.conditions);
  const evaluations = Object.keys(content.evaluations);
  const listed: NonNullable<StudyFileContent["comparisons"]> =
    content.comparisons ?? conditions.slice(1).map((treatment) => ({ treatment, control: conditions[0]! }));
  return listed.map(({ name, treatment, control, evaluation = evaluations[0]! }, index) => {
    requireKnown(treatment, conditions, ["comparisons", index, "treatment"], complain);
    requireKnown(control, conditions, ["comparisons", index, "control"], complain);
    requireKnown(evaluation, evaluations, ["comparisons", index, "evaluation"], complain);
    if (treatment === control) {
      throw complain(["comparisons", index, "control"], "is also the treatment. Name two conditions.");
    }
    return { name: name ?? `${treatment} against ${control}`, treatment, control, evaluation };
  });
}

function readFigures(
  { figures, conditions, evaluations }: StudyFileContent,
  complain: Complain,
): Study["figures"] {
  for (const [index, { bars }] of (figures ?? []).entries()) {
    for (const [place, { condition, evaluation }] of bars.entries()) {
      const path = ["figures", index, "bars", place];
      requireKnown(condition, Object.keys(conditions), [...path, "condition"], complain);
      requireKnown(evaluation, Object.keys(evaluations), [...path, "evaluation"], complain);
    }
  }
  return figures;
}

/** Reads a study file, or one of ours by its name. `data` stands in for the file's own. */
export async function readStudy(fileOrName: string, data?: string): Promise<Study> {
  const file = locate(fileOrName);
  const home = resolve(dirname(file));
  const written = await readYaml(file);
  const { value, complain } = expandDesign(written);
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > STUDY_FILE_VERSION) {
    throw complain(
      ["version"],
      `is ${version}, and this crosstrain reads ${STUDY_FILE_VERSION}. Upgrade it.`,
    );
  }
  const content = checkSchema(studyFileSchema, value, complain);
  for (const kindName of Object.keys(content.defaults)) {
    requireKnown(kindName, [...Object.keys(STAGE_KINDS), "evaluate"], ["defaults", kindName], complain);
  }
  const { name = parse(file).name, question, seeds, device, jobs } = content;
  return {
    name,
    question,
    file: resolve(file),
    home,
    dataPath: data
      ? locateData(data, ".", complainAt("--data"))
      : content.data && locateData(content.data, home, complain),
    tasks: Object.entries(content.tasks).map(([task, entry]) => ({
      ...entry,
      name: task,
      complain: (path, message) => complain(["tasks", task, ...path], message),
    })),
    seeds,
    device,
    jobs,
    slurm: { value: content.slurm, complain: (path, message) => complain(["slurm", ...path], message) },
    conditions: readConditions(content, complain),
    evaluations: readEvaluations(content, complain),
    comparisons: readComparisons(content, complain),
    figures: readFigures(content, complain),
  };
}
