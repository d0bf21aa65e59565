import { SPLITS } from "@crosstrain/core";
import { checkSchema, type Complain } from "@crosstrain/files";
import { DEFAULT_ROWS } from "../data/generated-tasks.ts";
import type { DataUse, GeneratedTask, OwnTaskEntry } from "../data/requests.ts";
import { generatedTaskSchema, isTaskId, ownTaskSchema, type StudyFileContent } from "./study-schema.ts";
import type { Study } from "./study.ts";

type Use = Pick<DataUse, "config" | "split"> & { complain: (message: string) => ReturnType<Complain> };

function usesOf({ conditions, evaluations }: Pick<Study, "conditions" | "evaluations">): Use[] {
  const stages = conditions.flatMap((condition) => condition.stages);
  return [
    ...evaluations.map(({ selection, complain }) => ({
      ...selection,
      complain: (message: string) => complain(["config"], message),
    })),
    ...stages.flatMap(({ kind, settings, complain }) =>
      kind
        .uses(settings)
        .map((use) => ({ ...use, complain: (message: string) => complain(use.key, message) })),
    ),
  ];
}

/** The entries under `tasks`, and the catalog's tasks that stages name by their ids. Only splits in use are generated. */
export function readTasks(
  entries: StudyFileContent["tasks"],
  study: Pick<Study, "conditions" | "evaluations">,
  complainInFile: Complain,
): { tasks: OwnTaskEntry[]; generated: GeneratedTask[] } {
  const uses = usesOf(study);
  const tasks: OwnTaskEntry[] = [];
  const generated: GeneratedTask[] = [];
  for (const name of new Set([
    ...Object.keys(entries),
    ...uses.map(({ config }) => config).filter(isTaskId),
  ])) {
    const used = uses.filter(({ config }) => config === name);
    const isListed = Object.hasOwn(entries, name);
    const entry = isListed ? entries[name]! : {};
    const complain: Complain = (path, message) =>
      isListed
        ? complainInFile(["tasks", name, ...path], message)
        : used[0]!.complain(`(${[name, ...path].join(" ")}) ${message}`);
    if (!isTaskId(name) && !("task" in entry)) {
      tasks.push({ ...checkSchema(ownTaskSchema, entry, complain), name, complain });
      continue;
    }
    const { task = name, rows: asked, ...rest } = checkSchema(generatedTaskSchema, entry, complain);
    const rows = Object.fromEntries(
      SPLITS.filter((split) => used.some((use) => use.split === split)).map((split) => [
        split,
        asked?.[split] ?? DEFAULT_ROWS[split],
      ]),
    );
    if (used.length > 0) generated.push({ ...rest, name, task, rows, complain });
  }
  return { tasks, generated };
}
