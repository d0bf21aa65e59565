/** A study file of `model`, `target` and `auxiliaries` stands for the compute-matched conditions of each pair. */
import { kindAfter, SMALL_GPT } from "@crosstrain/backends";
import { checkSchema, type Complain, type KeyPath, without, type YamlFile } from "@crosstrain/files";
import { listed } from "@crosstrain/results";
import { z } from "zod";
import { FILLER } from "../data/filler.ts";
import { type Course, type CoursePlanner, coursesOf, percent, plannedCourses } from "./courses.ts";
import {
  type Keys,
  type NamedTasks,
  nameTasks,
  SHORT_KEYS,
  shortFormSchema,
  WRITTEN_FOR_YOU,
} from "./short-form.ts";
import { isTaskId } from "./study-schema.ts";
import { heldOutSplits, isFiles } from "./study-tasks.ts";
import type { Study } from "./study.ts";

export interface LongForm extends YamlFile, Pick<Study, "candidates" | "targets" | "sweeps"> {}

export interface Circumstances {
  /** Some key holds a list of values, among which the study will choose. */
  isSwept: boolean;
  /** An earlier release began its folder, so it gets no stage and no evaluation that it did not have then. */
  isEarlier: boolean;
  /** A search for a mix gives the conditions. */
  planner?: CoursePlanner;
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

/** The key that gives a stage's length, with half its value. */
function halfOfLength(base: Keys, method: string, defaults: Keys, complain: Complain): Keys {
  const key = method === "command" ? "rows" : "steps";
  const place = ["defaults", method, key];
  const parsed = kindAfter(base.kind, method).schema.safeParse({ train: "any" }).data as
    { steps?: number; options?: Keys } | undefined;
  const steps = checkSchema(
    z.int().min(2),
    defaults[key] ?? parsed?.steps ?? parsed?.options?.steps,
    (_, message) => complain(place, message),
  );
  if (steps % 2 === 1) throw complain(place, "is odd. A curriculum takes half for each task.");
  return { [key]: steps / 2 };
}

/** By name. `isSplit` measures each target on validation and on test problems, and `others` are measured where they can be. */
function evaluationsOf(
  { targets, guards, tasks }: NamedTasks,
  others: string[],
  isSplit: boolean,
  splitGuards: string[],
): Record<string, Keys> {
  const asItStands = (name: string): [string, Keys] => {
    const [split] = heldOutSplits(tasks[name]);
    return [name, { config: name, ...(split === "test" && { split }) }];
  };
  const choosing = (name: string): [string, Keys] => [
    name,
    { config: name, split: "validation", description: "The study chooses on these problems." },
  ];
  const confirming = (name: string): [string, Keys] => [
    `${name} (test)`,
    { config: name, split: "test", description: "These problems had no part in the study's choice." },
  ];
  return Object.fromEntries([
    ...targets.flatMap(({ name }) => (isSplit ? [choosing(name), confirming(name)] : [asItStands(name)])),
    ...others.filter((name) => heldOutSplits(tasks[name]).length > 0).map(asItStands),
    ...guards.flatMap(({ name }) =>
      splitGuards.includes(name) ? [choosing(name), confirming(name)] : [asItStands(name)],
    ),
  ]);
}

export function expandDesign(
  { value, complain }: YamlFile,
  { isSwept, isEarlier, planner }: Circumstances,
): LongForm {
  if (typeof value !== "object" || value === null || !SHORT_KEYS.some((key) => key in value))
    return { value, complain, candidates: [], targets: [], sweeps: [] };
  const written = WRITTEN_FOR_YOU.find((key) => key in value);
  if (written) throw complain([written], "follows from model, target and auxiliaries. Give those, or this.");
  const form = checkSchema(shortFormSchema, value, complain);
  const { model, shares, method: asked, filler, defaults } = form;
  const rest: Keys = without([...SHORT_KEYS, "guards"], form);
  if (shares && new Set(shares.map(percent)).size < shares.length)
    throw complain(["shares"], "repeats a share.");
  const named = nameTasks(form, value as Keys, complain);
  const { targets, auxiliaries, guards, tasks, places, inline } = named;
  const targetNames = targets.map(({ name }) => name);

  const plain: Keys = model === SMALL_GPT ? { kind: model } : { kind: "model", model };
  const given = typeof model === "string" ? plain : model;
  const isSmallGpt = given.kind === SMALL_GPT;
  // Files that bring no reward hold replies to learn, and may have no answer to check.
  const hasReplies = targetNames.some(
    (name) => isFiles(tasks[name]) && !(tasks[name]!.reward ?? defaults.source?.reward),
  );
  const method =
    asked ?? DEFAULT_METHODS[String(given.kind)] ?? (hasReplies && !defaults.grpo ? "sft" : "grpo");
  // A model that starts from nothing learns from any text, such as how to copy. RL has no reward for filler.
  const hasFiller = filler ?? (isSmallGpt && method === "sft" && !isEarlier && !places.has(FILLER));
  if (hasFiller && method !== "sft" && method !== "command")
    throw complain(["filler"], "needs method: sft, since filler has no reward.");
  const trained = [...targetNames, ...auxiliaries, ...(hasFiller ? [FILLER] : [])];
  const { courses, candidates, sweeps } = planner
    ? plannedCourses(named, planner)
    : coursesOf(named, shares, hasFiller);
  // In a search, an untrained base takes the wording of its own mix, so that no run depends on the other candidates.
  const baseOf = ({ legs, sources = trained }: Course): Keys => {
    const own =
      planner && method === "sft" ? [...new Set([...targetNames, ...Object.keys(legs[0]!.train)])] : sources;
    return isSmallGpt ? smallGptBase(given, defaults[SMALL_GPT] ?? {}, own, method) : given;
  };
  const bases = new Map<string, [name: string, keys: Keys]>();
  const baseNames = courses.map(baseOf).map((base) => {
    const key = JSON.stringify(base);
    if (!bases.has(key)) bases.set(key, [bases.size === 0 ? "base" : `base ${bases.size + 1}`, base]);
    return bases.get(key)![0];
  });
  const half = shares || planner ? undefined : halfOfLength(given, method, defaults[method] ?? {}, complain);
  // Every learning curve must follow the target, whatever the stage trains on.
  const curve = (method === "reinforce" || (method === "sft" && isSmallGpt)) && {
    validate: defaults[method]?.validate ?? targetNames,
  };
  const legs = courses.flatMap((course) => course.legs);

  const isSweep = shares !== undefined || isSwept || planner !== undefined;
  // A search steers by its guards, so they are confirmed on other problems, unless they bring just one held-out file.
  const splitGuards = guards
    .map(({ name }) => name)
    .filter((name) => planner && heldOutSplits(tasks[name]).length !== 1);
  const isSplit = isSweep || !(isEarlier || defaults.evaluate?.split);
  const choosesOn = targets.map(({ name, weight }) =>
    isSplit ? { validation: name, test: `${name} (test)`, weight } : { test: name, weight },
  );
  // A model that was only taught solutions is asked for its best guess, unless the study speaks of samples.
  const wantsSamples = defaults.evaluate?.samples !== undefined || String(rest.outcome).startsWith("pass@");
  const temperature =
    defaults.evaluate?.temperature ?? (isSmallGpt && method === "sft" && !wantsSamples ? 0 : 1);
  const isUnknown = (name: string): boolean =>
    !Object.hasOwn(tasks, name) && !isTaskId(name) && name !== FILLER;
  const modelName = typeof given.model === "string" ? given.model : "a small model";
  const expanded = {
    question: planner
      ? `Which mix of ${listed(auxiliaries)} is best for ${modelName} on ${targetNames.join(" and ")}?`
      : `Will adding ${auxiliaries.join(" or ")} help ${modelName} on ${targetNames.join(" and ")}?`,
    ...([...places.keys()].some(isUnknown) && { data: "paper" }),
    ...(rest.seeds === undefined && !isEarlier && { budget: {} }),
    comparisons: [],
    ...rest,
    guards: guards.map(({ name, tolerance }) => ({
      evaluation: splitGuards.includes(name) ? `${name} (test)` : name,
      tolerance,
    })),
    tasks,
    defaults: {
      ...defaults,
      evaluate: { temperature, samples: temperature === 0 ? 1 : 16, ...defaults.evaluate },
    },
    bases: Object.fromEntries(bases.values()),
    stages: Object.fromEntries(
      legs.map(({ name, train, isHalf }) => [name, { kind: method, train, ...curve, ...(isHalf && half) }]),
    ),
    conditions: Object.fromEntries(
      courses.map(({ name, description, legs: own }, place) => [
        name,
        { description, stages: [baseNames[place], ...own.map((leg) => leg.name)] },
      ]),
    ),
    evaluations: evaluationsOf(named, isSweep ? [] : auxiliaries, isSplit, splitGuards),
  };

  // A complaint goes to a key that the user wrote.
  const writtenAt = (path: KeyPath): KeyPath => {
    const [section, name, key, ...deeper] = path;
    const inner = key === undefined ? [] : [key, ...deeper];
    if (section === "tasks" && inline.has(String(name))) return [...places.get(String(name))!, ...inner];
    if (!WRITTEN_FOR_YOU.includes(String(section))) return path;
    if (section === "bases") return typeof model === "string" ? ["model"] : ["model", ...inner];
    if (section === "conditions") return ["method"];
    if (key === "config") return places.get(String(expanded.evaluations[String(name)]!.config))!.slice(0, 1);
    if (key === "train") {
      const sources = Object.keys(legs.find((leg) => leg.name === name)!.train);
      return [sources.every((source) => targetNames.includes(source)) ? "target" : "auxiliaries"];
    }
    return ["defaults", section === "evaluations" ? "evaluate" : method, ...inner];
  };
  const { validation, test } = choosesOn[0]!;
  return {
    value: expanded,
    complain: (path, message) => complain(writtenAt(path), message),
    candidates,
    targets: choosesOn,
    sweeps: sweeps.map((sweep) => ({ ...sweep, validation: validation!, test })),
  };
}
