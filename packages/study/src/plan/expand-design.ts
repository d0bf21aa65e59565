/** A study file of `model`, `target` and `auxiliaries` stands for the compute-matched conditions of each pair. */
import { checkSchema, type KeyPath, type YamlFile } from "@crosstrain/files";
import { z } from "zod";
import { GRPO_STEPS } from "../stages/grpo-settings.ts";

const DESIGN_KEYS = ["model", "target", "auxiliaries"];
const WRITTEN_FOR_YOU = ["bases", "stages", "conditions", "evaluations"];

const designSchema = z.looseObject({
  model: z.string().min(1),
  target: z.string().min(1),
  auxiliaries: z.array(z.string().min(1)).min(1),
  tasks: z.record(z.string(), z.looseObject({})).default({}),
  defaults: z
    .looseObject({
      grpo: z.looseObject({ steps: z.int().min(2).default(GRPO_STEPS) }).prefault({}),
      evaluate: z.looseObject({}).prefault({}),
    })
    .prefault({}),
});

export function expandDesign({ value, complain }: YamlFile): YamlFile {
  if (typeof value !== "object" || value === null || !DESIGN_KEYS.some((key) => key in value))
    return { value, complain };
  const { model, target, auxiliaries, ...rest } = checkSchema(designSchema, value, complain);
  const written = WRITTEN_FOR_YOU.find((key) => key in rest);
  if (written) throw complain([written], "follows from model, target and auxiliaries. Give those, or this.");
  const names = [target, ...auxiliaries];
  if (new Set(names).size < names.length)
    throw complain(["auxiliaries"], "repeats a task, or holds the target.");
  const { steps } = rest.defaults.grpo;
  if (steps % 2 === 1)
    throw complain(["defaults", "grpo", "steps"], "is odd. A curriculum takes half for each task.");

  const half = (name: string): string => `${name} (half)`;
  const mixed = (name: string): string => `${name} + ${target}`;
  const alone = `${target} alone`;
  const withAuxiliary = auxiliaries.flatMap((name): [string, string[]][] => [
    [mixed(name), ["base", mixed(name)]],
    [`${name} → ${target}`, ["base", half(name), half(target)]],
    [`${target} → ${name}`, ["base", half(target), half(name)]],
  ]);
  const evaluations = names.flatMap((name) => {
    const own = Object.hasOwn(rest.tasks, name) ? rest.tasks[name] : undefined;
    if (!own || "validation" in own) return [[name, { config: name }]];
    return "test" in own || name === target ? [[name, { config: name, split: "test" }]] : [];
  });
  const greedy = rest.defaults.evaluate.temperature === 0;
  const expanded = {
    question: `Will adding ${auxiliaries.join(" or ")} help ${model} on ${target}?`,
    ...(names.some((name) => !Object.hasOwn(rest.tasks, name)) && { data: "paper" }),
    comparisons: [
      ...withAuxiliary.map(([treatment]) => ({ treatment, control: alone })),
      { treatment: alone, control: "base" },
    ],
    ...rest,
    defaults: {
      ...rest.defaults,
      evaluate: { temperature: 1, samples: greedy ? 1 : 16, ...rest.defaults.evaluate },
    },
    bases: { base: { kind: "model", model } },
    stages: Object.fromEntries([
      [alone, { kind: "grpo", train: target }],
      ...auxiliaries.map((name) => [mixed(name), { kind: "grpo", train: [name, target] }]),
      ...names.map((name) => [half(name), { kind: "grpo", train: name, steps: steps / 2 }]),
    ]),
    conditions: Object.fromEntries([["base", ["base"]], [alone, ["base", alone]], ...withAuxiliary]),
    evaluations: Object.fromEntries(evaluations),
  };

  // A complaint goes to a key that the user wrote.
  const writtenAt = ([section, name, key, ...deeper]: KeyPath): KeyPath => {
    if (section === "bases") return ["model"];
    if (key === "train" || key === "config")
      return [[target, alone, half(target)].includes(String(name)) ? "target" : "auxiliaries"];
    const keys = key === undefined ? [] : [key, ...deeper];
    return ["defaults", section === "evaluations" ? "evaluate" : "grpo", ...keys];
  };
  return {
    value: expanded,
    complain: (path, message) =>
      complain(WRITTEN_FOR_YOU.includes(String(path[0])) ? writtenAt(path) : path, message),
  };
}
