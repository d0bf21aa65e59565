/** A short study file with `command` stands for the same conditions as any other, run by the user's own trainer. */
import { commandStageSchema, harnessSchema, OWN_TRAINER, takesModel } from "@crosstrain/backends";
import { checkSchema, type Complain, type KeyPath, without, type YamlFile } from "@crosstrain/files";
import { z } from "zod";
import { type Circumstances, expandDesign, type LongForm } from "../plan/expand-design.ts";
import { type Keys, nameTasks, oneOrMore, shortFormSchema } from "../plan/short-form.ts";

const name = z.string().min(1);
const minimize = z.boolean().optional();
const named = <T extends z.ZodType>(key: string, item: T) =>
  z.preprocess((value) => (typeof value === "string" ? { [key]: value } : value), item);

const scoreSchema = z
  .strictObject({ name, validation: name, test: name, weight: z.number().positive(), minimize })
  .partial()
  .refine(
    (score) => (score.name === undefined) !== (score.test === undefined) && (!score.validation || score.test),
    "needs the name of one evaluation, or a `validation` and a `test` one.",
  );

const guardSchema = z
  .strictObject({ name, evaluation: name, tolerance: z.number().positive(), minimize })
  .partial()
  .refine((guard) => guard.name ?? guard.evaluation, "needs the name of an evaluation.");

export const formSchema = shortFormSchema.omit({ method: true }).extend({
  command: commandStageSchema.omit({ train: true, heldOut: true }).extend({
    evaluate: harnessSchema.shape.run,
    evaluateFiles: harnessSchema.shape.files,
  }),
  model: name.optional(),
  scores: oneOrMore(named("name", scoreSchema), "weight"),
  guards: oneOrMore(named("name", guardSchema), "tolerance").default([]),
  defaults: z.strictObject({ source: z.record(z.string(), z.unknown()).optional() }).default({}),
});

type Form = z.infer<typeof formSchema>;

/** Each with the place that names it. `config` is the target whose held-out rows `export mix` writes. */
function evaluationsOf({ scores, guards }: Form, config: string, complain: Complain) {
  const evaluations = new Map<string, { place: KeyPath; keys: Keys }>();
  const add = (reported: string, place: KeyPath, keys: Keys): string => {
    if (evaluations.has(reported))
      throw complain(place, `names ${reported} again. Give each evaluation once.`);
    evaluations.set(reported, { place, keys: { reported, ...keys } });
    return reported;
  };
  const targets = scores.map((score) => {
    const keys = (split: string): Keys => ({ config, split, minimize: score.minimize });
    const validation = score.validation && add(score.validation, ["scores"], keys("validation"));
    return {
      validation,
      test: add((score.test ?? score.name)!, ["scores"], keys("test")),
      weight: score.weight,
    };
  });
  const guarded = guards.map((guard) => ({
    evaluation: add((guard.name ?? guard.evaluation)!, ["guards"], { minimize: guard.minimize }),
    tolerance: guard.tolerance,
  }));
  return { evaluations, targets, guards: guarded };
}

/** As `expandDesign`, to which it leaves every file that has no `command`. */
export function expandCommand(file: YamlFile, circumstances: Circumstances): LongForm {
  const { value, complain } = file;
  if (typeof value !== "object" || value === null || !("command" in value))
    return expandDesign(file, circumstances);
  const form = checkSchema(formSchema, value, complain);
  const { evaluate, evaluateFiles, ...command } = form.command;
  const hasHarness = evaluate.length > 0;
  if (!hasHarness && evaluateFiles.length > 0)
    throw complain(["command", "evaluateFiles"], "needs `evaluate`. The files of `run` go under `files`.");
  const heldOut = nameTasks({ ...form, model: {}, guards: undefined }, value, complain).targets.map(
    (target) => target.name,
  );
  const { evaluations, targets, guards } = evaluationsOf(form, heldOut[0]!, complain);
  const writtenAt = (path: KeyPath): KeyPath => {
    const [section, owner, key, ...deeper] = path;
    if (section === "evaluations") return evaluations.get(String(owner))?.place ?? ["scores"];
    if (section !== "defaults" || owner === "source") return path;
    if (key === "heldOut") return ["target"];
    if (owner === "evaluate") return ["command", key === "files" ? "evaluateFiles" : "evaluate"];
    return ["command", ...(key === undefined ? [] : [key, ...deeper])];
  };
  const complainHere: Complain = (path, message) => complain(writtenAt(path), message);

  // New test problems need no new model, unless the program that trains is the one that reads them.
  const readsHeldOut = !hasHarness || command.run.some((text) => /\{(?:validation|test)\}/.test(text));
  const long = expandDesign(
    {
      value: {
        ...without(["command", "scores", "guards"], value as Keys),
        model: { kind: OWN_TRAINER, model: form.model },
        method: "command",
        // A curriculum's second half must start from the model of its first.
        shares: form.shares ?? (takesModel(command) ? undefined : [0.5]),
        defaults: { ...form.defaults, command: { ...command, heldOut: readsHeldOut ? heldOut : [] } },
      },
      complain: complainHere,
    },
    circumstances,
  );
  const expanded = long.value as Keys & Record<"conditions" | "defaults", Keys> & { question: string };
  const harness = {
    ...(hasHarness && { run: evaluate, files: evaluateFiles }),
    heldOut,
    layout: command.layout,
  };
  const { validation, test } = targets[0]!;
  return {
    ...long,
    value: {
      ...expanded,
      ...(!("question" in value) && { question: expanded.question.replace("a small model", "your model") }),
      defaults: { ...expanded.defaults, evaluate: harness },
      conditions: without(hasHarness && form.model ? [] : ["base"], expanded.conditions),
      evaluations: Object.fromEntries([...evaluations].map(([key, { keys }]) => [key, keys])),
      guards,
    },
    complain: (path, message) => (path[0] === "evaluations" ? complainHere : long.complain)(path, message),
    targets,
    sweeps: (form.shares ? long.sweeps : []).map((sweep) => ({
      ...sweep,
      validation: validation ?? test,
      test,
    })),
  };
}
