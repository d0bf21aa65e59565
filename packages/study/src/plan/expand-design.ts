/** A study file of `model`, `target` and `auxiliaries` stands for the compute-matched conditions of each pair. */
import { checkSchema, type Complain, type KeyPath, type YamlFile } from "@crosstrain/files";
import { z } from "zod";
import { kindAfter, SMALL_GPT, STAGE_KINDS } from "../stages/stage-kinds.ts";
import { without } from "./fingerprint.ts";
import { generatedTaskSchema, isTaskId, studyFileSchema, taskNameSchema } from "./study-schema.ts";
import type { Sweep } from "./study.ts";

const DESIGN_KEYS = ["model", "target", "auxiliaries", "shares", "method"];
const WRITTEN_FOR_YOU = ["bases", "stages", "conditions", "evaluations"];

const keys = z.record(z.string(), z.unknown());
const share = z.number().positive().lt(1);
const METHODS = Object.keys(STAGE_KINDS).filter((name) => STAGE_KINDS[name]!.role === "training");

/** The long form's keys are checked once the design is written out. Naming them here shows a misspelt key. */
const sharedKeys = Object.fromEntries(
  Object.keys(studyFileSchema.shape)
    .filter((key) => !WRITTEN_FOR_YOU.includes(key))
    .map((key) => [key, z.unknown().optional()]),
);

const designSchema = z.strictObject({
  ...sharedKeys,
  model: z.union([z.string().min(1), keys], {
    error: "needs small-gpt, a Hugging Face id, a folder, or the keys of a base.",
  }),
  target: z.unknown(),
  auxiliaries: z.array(z.unknown()).min(1),
  shares: z
    .preprocess((value) => (typeof value === "number" ? [value] : value), z.array(share).min(1))
    .optional(),
  method: z.enum(METHODS).optional(),
  tasks: z.record(z.string(), keys).default({}),
  defaults: z.record(z.string(), keys).default({}),
});

export const inlineTaskSchema = generatedTaskSchema.extend({
  task: z.string().min(1),
  name: taskNameSchema.optional(),
});

type Keys = Record<string, unknown>;

/** A condition is the base, then stages that each train on a mix for all of the steps or for half. */
interface Course {
  description: string;
  legs: { name: string; train: Record<string, number>; isHalf?: boolean }[];
}

export interface Design extends YamlFile {
  sweeps: Sweep[];
}

const percent = (fraction: number): string => `${Number((fraction * 100).toPrecision(6))}%`;

function mixCourse(name: string, train: Record<string, number>, description: string): [string, Course] {
  return [name, { description, legs: [{ name, train }] }];
}

function curriculum(first: string, second: string): [string, Course] {
  const legs = [first, second].map((task) => ({
    name: `${task} (half)`,
    train: { [task]: 1 },
    isHalf: true,
  }));
  return [
    `${first} → ${second}`,
    { description: `Half the steps on ${first}, then half on ${second}.`, legs },
  ];
}

/** The paper's three ways to add a task. */
function orders(auxiliary: string, target: string): [string, Course][] {
  const description = `Every step on ${auxiliary} and ${target} in equal shares.`;
  const mixed = mixCourse(`${auxiliary} + ${target}`, { [auxiliary]: 1, [target]: 1 }, description);
  return [mixed, curriculum(auxiliary, target), curriculum(target, auxiliary)];
}

function atShare(auxiliary: string, target: string, fraction: number): [string, Course] {
  const train = { [auxiliary]: fraction, [target]: Number((1 - fraction).toPrecision(12)) };
  const description = `${percent(fraction)} of the prompts from ${auxiliary}, and the rest from ${target}.`;
  return mixCourse(`${percent(fraction)} ${auxiliary}`, train, description);
}

const DEFAULT_METHODS: Readonly<Record<string, string>> = { pretrain: "reinforce", [SMALL_GPT]: "sft" };

/**
 * Every condition starts from this one model, with one vocabulary. RL needs a base that sometimes succeeds, so
 * there it first learns every task's solutions. For `sft` it stays untrained, or the control would know the auxiliaries.
 */
function smallGptBase(given: Keys, inherited: Keys, names: string[], method: string): Keys {
  const implied = { train: names, wording: names, ...(method === "sft" && { steps: 0, validate: [] }) };
  return { ...without(Object.keys(inherited), implied), ...given };
}

function halfOfSteps(base: Keys, method: string, defaults: Keys, complain: Complain): number {
  const place = ["defaults", method, "steps"];
  const parsed = kindAfter(base.kind, method).schema.safeParse({ train: "any" }).data as
    { steps?: number; options?: Keys } | undefined;
  const steps = checkSchema(
    z.int().min(2),
    defaults.steps ?? parsed?.steps ?? parsed?.options?.steps,
    (_, message) => complain(place, message),
  );
  if (steps % 2 === 1) throw complain(place, "is odd. A curriculum takes half for each task.");
  return steps / 2;
}

/** `isSwept` says that some key holds a list of values, among which the study will choose. */
export function expandDesign({ value, complain }: YamlFile, isSwept: boolean): Design {
  if (typeof value !== "object" || value === null || !DESIGN_KEYS.some((key) => key in value))
    return { value, complain, sweeps: [] };
  const written = WRITTEN_FOR_YOU.find((key) => key in value);
  if (written) throw complain([written], "follows from model, target and auxiliaries. Give those, or this.");
  const design = checkSchema(designSchema, value, complain);
  const { model, target: _, auxiliaries: listed, shares, method: asked, tasks, defaults, ...others } = design;
  const rest: Keys = others;

  const placeOfTask = new Map<string, KeyPath>();
  const inline = new Set<string>();
  const nameOf = (entry: unknown, place: KeyPath): string => {
    const here: Complain = (path, message) => complain([...place, ...path], message);
    const isInline = typeof entry === "object" && entry !== null && !Array.isArray(entry);
    const { name: given, ...task } = isInline ? checkSchema(inlineTaskSchema, entry, here) : {};
    const name = "task" in task ? (given ?? String(task.task)) : checkSchema(z.string().min(1), entry, here);
    if (placeOfTask.has(name))
      throw complain(["auxiliaries"], "repeats a task, or holds the target. Give each its own name.");
    if (isInline && Object.hasOwn(tasks, name)) throw here([], `is also under tasks. Describe ${name} once.`);
    if (isInline) {
      inline.add(name);
      tasks[name] = task;
    }
    placeOfTask.set(name, place);
    return name;
  };
  const target = nameOf(design.target, ["target"]);
  const auxiliaries = listed.map((entry, index) => nameOf(entry, ["auxiliaries", index]));
  const names = [target, ...auxiliaries];
  if (shares && new Set(shares.map(percent)).size < shares.length)
    throw complain(["shares"], "repeats a share.");

  const named: Keys = model === SMALL_GPT ? { kind: model } : { kind: "model", model };
  const given = typeof model === "string" ? named : model;
  const isSmallGpt = given.kind === SMALL_GPT;
  const method = asked ?? DEFAULT_METHODS[String(given.kind)] ?? "grpo";
  const base = isSmallGpt ? smallGptBase(given, defaults[SMALL_GPT] ?? {}, names, method) : given;
  const alone = `${target} alone`;
  const treatments = auxiliaries.flatMap((name) =>
    shares ? shares.map((fraction) => atShare(name, target, fraction)) : orders(name, target),
  );
  const courses = new Map([
    ["base", { description: "The model before this training.", legs: [] }],
    mixCourse(alone, { [target]: 1 }, `Every step on ${target}.`),
    ...treatments,
  ]);
  const half = shares ? undefined : halfOfSteps(base, method, defaults[method] ?? {}, complain);
  // Every learning curve must follow the target, whatever the stage trains on.
  const curve = (method === "reinforce" || (method === "sft" && isSmallGpt)) && {
    validate: defaults[method]?.validate ?? [target],
  };
  const stages = [...courses.values()]
    .flatMap(({ legs }) => legs)
    .map(({ name, train, isHalf }) => [
      name,
      { kind: method, train, ...curve, ...(isHalf && { steps: half }) },
    ]);

  const holds = (name: string, split: string): boolean =>
    !("reward" in (tasks[name] ?? {})) || split in tasks[name]!;
  const onEveryTask = (): [string, Keys][] =>
    names.flatMap((name): [string, Keys][] => {
      if (holds(name, "validation")) return [[name, { config: name }]];
      return holds(name, "test") || name === target ? [[name, { config: name, split: "test" }]] : [];
    });
  const [validation, test] = [target, `${target} (test)`];
  const toChoose: [string, Keys][] = [
    [
      validation,
      { config: target, split: "validation", description: "The study chooses on these problems." },
    ],
    [
      test,
      { config: target, split: "test", description: "These problems had no part in the study's choice." },
    ],
  ];
  const evaluations = shares || isSwept ? toChoose : onEveryTask();

  // A model that was only taught solutions is asked for its best guess, unless the study speaks of samples.
  const wantsSamples = defaults.evaluate?.samples !== undefined || String(rest.outcome).startsWith("pass@");
  const temperature =
    defaults.evaluate?.temperature ?? (isSmallGpt && method === "sft" && !wantsSamples ? 0 : 1);
  const compared = [
    ...treatments.map(([treatment]) => ({ treatment, control: alone })),
    { treatment: alone, control: "base" },
  ];
  const expanded = {
    question: `Will adding ${auxiliaries.join(" or ")} help ${typeof base.model === "string" ? base.model : "a small model"} on ${target}?`,
    ...(names.some((name) => !Object.hasOwn(tasks, name) && !isTaskId(name)) && { data: "paper" }),
    comparisons: shares ? [] : compared,
    ...rest,
    tasks,
    defaults: {
      ...defaults,
      evaluate: { temperature, samples: temperature === 0 ? 1 : 16, ...defaults.evaluate },
    },
    bases: { base },
    stages: Object.fromEntries(stages),
    conditions: Object.fromEntries(
      [...courses].map(([name, { description, legs }]) => [
        name,
        { description, stages: ["base", ...legs.map((leg) => leg.name)] },
      ]),
    ),
    evaluations: Object.fromEntries(evaluations),
  };
  const sweeps = (shares ? auxiliaries : []).map((name): Sweep => {
    const points = shares!.map((fraction) => {
      const [condition, { legs }] = atShare(name, target, fraction);
      return { value: fraction, condition, mix: legs[0]!.train };
    });
    return { name: `Share of ${name}`, key: "share", control: alone, validation, test, points };
  });

  // A complaint goes to a key that the user wrote.
  const writtenAt = (path: KeyPath): KeyPath => {
    const [section, name, key, ...deeper] = path;
    const inner = key === undefined ? [] : [key, ...deeper];
    if (section === "tasks" && inline.has(String(name))) return [...placeOfTask.get(String(name))!, ...inner];
    if (!WRITTEN_FOR_YOU.includes(String(section))) return path;
    if (section === "bases") return typeof model === "string" ? ["model"] : ["model", ...inner];
    if (section === "conditions") return ["method"];
    if (key === "train" || key === "config")
      return [[target, test, alone, `${target} (half)`].includes(String(name)) ? "target" : "auxiliaries"];
    return ["defaults", section === "evaluations" ? "evaluate" : method, ...inner];
  };
  return { value: expanded, complain: (path, message) => complain(writtenAt(path), message), sweeps };
}
