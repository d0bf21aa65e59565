/** The keys of a short study file, and the tasks that they name. */
import { STAGE_KINDS } from "@crosstrain/backends";
import { checkSchema, type Complain, type KeyPath } from "@crosstrain/files";
import { z } from "zod";
import { generatedTaskSchema, numbersAsList, studyFileSchema, taskNameSchema } from "./study-schema.ts";
import { nameTask } from "./study-tasks.ts";

export const SHORT_KEYS = ["model", "target", "auxiliaries", "shares", "method", "filler"];
export const WRITTEN_FOR_YOU = ["bases", "stages", "conditions", "evaluations"];

export type Keys = Record<string, unknown>;

const keys = z.record(z.string(), z.unknown());
const METHODS = Object.keys(STAGE_KINDS).filter((name) => STAGE_KINDS[name]!.role === "training");

export const oneOrMore = <T extends z.ZodType>(item: T, number?: string): z.ZodType<z.output<T>[]> =>
  z.preprocess((value) => {
    const list = number ? numbersAsList(value, "name", number) : value;
    return Array.isArray(list) || list === undefined ? list : [list];
  }, z.array(item).min(1));

/** The long form's keys are checked once the design is written out. Naming them here shows a misspelt key. */
const sharedKeys = Object.fromEntries(
  Object.keys(studyFileSchema.shape)
    .filter((key) => !WRITTEN_FOR_YOU.includes(key))
    .map((key) => [key, z.unknown().optional()]),
);

export const shortFormSchema = z.strictObject({
  ...sharedKeys,
  model: z.union([z.string().min(1), keys], {
    error: "needs small-gpt, a Hugging Face id, a folder, or the keys of a base.",
  }),
  target: oneOrMore(z.unknown(), "weight"),
  auxiliaries: oneOrMore(z.unknown()),
  guards: oneOrMore(z.unknown(), "tolerance").optional(),
  shares: oneOrMore(z.number().positive().lt(1)).optional(),
  filler: z.boolean().optional(),
  method: z.enum(METHODS).optional(),
  tasks: z.record(z.string(), keys).default({}),
  defaults: z.record(z.string(), keys).default({}),
});

export const inlineTaskSchema = generatedTaskSchema.extend({
  task: z.string().min(1),
  name: taskNameSchema.optional(),
});

export interface NamedTasks {
  targets: { name: string; weight?: number }[];
  auxiliaries: string[];
  guards: { name: string; tolerance?: number }[];
  /** The file's own, and those that it describes in place. */
  tasks: Record<string, Keys>;
  /** Where each task was first named. */
  places: Map<string, KeyPath>;
  inline: Set<string>;
}

/** `written` is the file as it stands, where a lone target is in no list. */
export function nameTasks(
  form: z.infer<typeof shortFormSchema>,
  written: Keys,
  complain: Complain,
): NamedTasks {
  const tasks = { ...form.tasks };
  const places = new Map<string, KeyPath>();
  const inline = new Set<string>();
  const read = (
    key: "target" | "auxiliaries" | "guards",
    number: string,
  ): { name: string; amount?: number }[] =>
    (form[key] ?? []).map((item, index) => {
      const place = Array.isArray(written[key]) ? [key, index] : [key];
      const here: Complain = (path, message) => complain([...place, ...path], message);
      const { [number]: given, ...rest } = keys.safeParse(item).data ?? {};
      const amount = checkSchema(z.number().positive().optional(), given, (_, message) =>
        here([number], message),
      );
      // Beside a weight or a tolerance, a task that is described elsewhere needs only its name.
      const isNameOnly = Object.keys(rest).length === 1 && ("name" in rest || "evaluation" in rest);
      const { name, entry } = nameTask(
        isNameOnly ? Object.values(rest)[0] : given === undefined ? item : rest,
        here,
      );
      const earlier = places.get(name);
      // What a mix trains on may be guarded too.
      if (
        key === "guards" &&
        earlier?.[0] === "auxiliaries" &&
        JSON.stringify(entry ?? tasks[name]) === JSON.stringify(tasks[name])
      )
        return { name, amount };
      if (earlier) throw complain([key], "repeats a task, or holds the target. Give each its own name.");
      if (entry && Object.hasOwn(tasks, name)) throw here([], `is also under tasks. Describe ${name} once.`);
      if (entry) {
        inline.add(name);
        tasks[name] = entry;
      }
      places.set(name, place);
      return { name, amount };
    });
  return {
    targets: read("target", "weight").map(({ name, amount }) => ({ name, weight: amount })),
    auxiliaries: read("auxiliaries", "").map(({ name }) => name),
    guards: read("guards", "tolerance").map(({ name, amount }) => ({ name, tolerance: amount })),
    tasks,
    places,
    inline,
  };
}
